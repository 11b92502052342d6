// Dragging a pane, a tab or a panel. An element offers itself as a target with a `data-drop-*` attribute, and is given
// `data-dropping` while it is the one under the pointer.
import type { PointerEvent as ReactPointerEvent } from 'react';
import type { PaneId, TabId } from '@shared/ids';
import type { Edge } from '@shared/layout';
import type { Workbench } from '../workbench';
import { checkRoom } from './room';

/** A press that moves less than this is a click. */
const DRAG_THRESHOLD_PX = 5;
/** The share of a pane, from each edge, in which a drop splits it. In the middle, a drop swaps the two. */
const EDGE_ZONE = 0.3;

interface Target {
  element: HTMLElement;
  zone: Edge | 'whole';
  drop(): void;
}

type FindTarget = (under: Element, event: PointerEvent) => Target | undefined;

export function drag(start: ReactPointerEvent, find: FindTarget): void {
  if (start.button !== 0) return;
  const finished = new AbortController();
  const listening = { signal: finished.signal, capture: true };
  let target: Target | undefined;
  const aim = (next: Target | undefined): void => {
    target?.element.removeAttribute('data-dropping');
    next?.element.setAttribute('data-dropping', next.zone);
    target = next;
  };
  const finish = (): void => {
    aim(undefined);
    document.body.classList.remove('dragging');
    finished.abort();
  };
  const move = (event: PointerEvent): void => {
    if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) >= DRAG_THRESHOLD_PX) {
      document.body.classList.add('dragging');
    }
    const under = document.elementFromPoint(event.clientX, event.clientY);
    if (document.body.classList.contains('dragging')) aim(under ? find(under, event) : undefined);
  };
  const release = (): void => {
    target?.drop();
    finish();
  };
  const cancelOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    finish();
  };
  addEventListener('pointermove', move, listening);
  addEventListener('pointerup', release, listening);
  addEventListener('pointercancel', finish, listening);
  addEventListener('keydown', cancelOnEscape, listening);
}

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

export function dragPane(workbench: Workbench, id: PaneId, start: ReactPointerEvent): void {
  const move = (to: { target?: string; edge?: Edge; workspace_id?: string }) => () => {
    if (to.edge && !checkRoom(workbench, to.target as PaneId, to.edge, id)) return;
    workbench.act('panes.move', { id, focus: true, ...to });
  };
  drag(start, (under, event) => {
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
