// How much room the stage has for a tab's panes.
import { type RefObject, useLayoutEffect, useState } from 'react';
import type { PaneId } from '@shared/ids';
import { type Edge, type Extent, insertBeside, keepPanes, leastExtent, panesOf } from '@shared/layout';
import { STAGE } from '../current';
import type { Workbench } from '../workbench';

/** In pixels, scroll bars included, so that showing them changes nothing. */
export function useExtent(element: RefObject<HTMLElement | null>): Extent {
  const [extent, setExtent] = useState<Extent>({ width: innerWidth, height: innerHeight });
  useLayoutEffect(() => {
    const { current } = element;
    if (!current) return undefined;
    const measure = (): void => {
      if (!current.hidden) setExtent({ width: current.offsetWidth, height: current.offsetHeight });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(current, { box: 'border-box' });
    measure();
    return () => observer.disconnect();
  }, [element]);
  return extent;
}

/** Whether a new pane, or the `moved` one, fits at an edge of `target`. If not, the person is told. */
export function checkRoom(workbench: Workbench, target: PaneId, edge: Edge, moved?: PaneId): boolean {
  const tabs = workbench.state.app.workspaces.flatMap((workspace) => workspace.tabs);
  const layout = tabs.find((tab) => panesOf(tab.layout).includes(target))?.layout;
  const stage = document.querySelector<HTMLElement>(STAGE);
  if (!layout || !stage) return true;
  const rest = keepPanes(layout, (pane) => pane !== moved) ?? layout;
  const [before, after] = [
    leastExtent(layout),
    leastExtent(insertBeside(rest, target, edge, moved ?? target)),
  ];
  const fits =
    after.width <= Math.max(stage.offsetWidth, before.width) &&
    after.height <= Math.max(stage.offsetHeight, before.height);
  if (!fits)
    workbench.set({ error: 'There is no room for another pane there. Use a new tab, or a larger window.' });
  return fits;
}
