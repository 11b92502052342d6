// Dragging a pane or a tab. An element offers itself as a target with a `data-drop-*` attribute.
import type { PointerEvent as ReactPointerEvent } from 'react';
import type { PaneId, TabId } from '@shared/ids';
import type { Edge } from '@shared/layout';
import { drag, type FindTarget } from '../../ui/drag';
import type { Workbench } from '../workbench';
import { checkRoom } from './room';

/** The share of a pane, from each edge, in which a drop splits it. In the middle, a drop swaps the two. */
const EDGE_ZONE = 0.3;

function edgeNear(element: Element, { clientX, clientY }: PointerEvent): Edge | undefined {
  const box = element.getBoundingClientRect();
  const [x, y] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  const distances: [Edge, number][] = [
    ['left', x],
    ['right', 1 - x],
    ['top', y],
    ['bottom', 1 - y],
  ];
  return distances.filter(([, distance]) => distance < EDGE_ZONE).sort((a, b) => a[1] - b[1])[0]?.[0];
}

/** `first` finds targets of the caller's own, which come before the usual ones. */
export function dragPane(
  workbench: Workbench,
  id: PaneId,
  start: ReactPointerEvent,
  first?: FindTarget,
): void {
  const move = (to: { target?: string; edge?: Edge; workspace_id?: string }) => () => {
    if (to.edge && !checkRoom(workbench, to.target as PaneId, to.edge, id)) return;
    workbench.act('panes.move', { id, focus: true, ...to });
  };
  drag(start, (under, event) => {
    if (under.closest<HTMLElement>('[data-machine]')?.dataset.machine !== (workbench.client.machine ?? ''))
      return undefined;
    const own = first?.(under, event);
    if (own) return own;
    const element = under.closest<HTMLElement>('[data-drop-pane], [data-drop-workspace]');
    if (!element) return undefined;
    const { dropPane: target, dropWorkspace } = element.dataset;
    if (target === undefined) return { element, zone: 'whole', drop: move({ workspace_id: dropWorkspace }) };
    if (target === id) return undefined;
    // A tab stands for its focused pane, and takes the dropped one beside it.
    if (!element.matches('.pane')) return { element, zone: 'whole', drop: move({ target, edge: 'right' }) };
    const edge = edgeNear(element, event);
    return { element, zone: edge ?? 'whole', drop: move({ target, edge }) };
  });
}

export function dragTab(workbench: Workbench, id: TabId, start: ReactPointerEvent): void {
  drag(start, (under) => {
    const element = under.closest<HTMLElement>('[data-drop-position]');
    if (!element) return undefined;
    const position = Number(element.dataset.dropPosition);
    return { element, zone: 'whole', drop: () => workbench.act('tabs.update', { id, position }) };
  });
}
