// Which subagent each pane's panel shows, and the ways to get there.
import { createStore } from 'zustand';
import type { PaneId } from '@shared/ids';
import { rearrange } from '../../workbench/panels/actions';
import { withOpened } from '../../workbench/panels/arrangement';
import type { Workbench } from '../../workbench/workbench';

export const chosenSubagents = createStore<Record<PaneId, string>>(() => ({}));

export function showSubagent(workbench: Workbench, pane: PaneId, id: string): void {
  if (!workbench.state.app.panes[pane]?.subagents.some((subagent) => subagent.id === id))
    return workbench.set({ error: "That subagent's steps are no longer kept." });
  chosenSubagents.setState({ [workbench.keyOf(pane)]: id });
  rearrange(workbench, pane, (slots) => withOpened(slots, 'subagents'));
}
