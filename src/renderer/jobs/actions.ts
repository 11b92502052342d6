// Which of a pane's jobs are running, and going to one's output.
import type { JobSummary } from '@shared/api/jobs';
import type { PaneId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { rearrange } from '../panels/actions';
import { withOpened } from '../panels/arrangement';
import type { Workbench } from '../workbench';
import { goToPane } from '../workspace/actions';
import { currentPane } from '../workspace/current';

/** Paused ones too. */
export const runningJobs = (pane: PaneState): JobSummary[] =>
  pane.jobs.filter(({ state }) => state !== 'exited');

export function chooseJob(workbench: Workbench, pane: PaneId, key: string): void {
  workbench.set({ chosenJobs: { ...workbench.state.chosenJobs, [pane]: key } });
}

export function showJob(workbench: Workbench, pane: PaneId, key: string): void {
  chooseJob(workbench, pane, key);
  rearrange(workbench, pane, (slots) => withOpened(slots, 'terminal'));
}

/** To the terminal or composer, unless the pane has closed or been left. */
export function returnKeyboard(workbench: Workbench, pane: PaneId): void {
  if (currentPane(workbench.state.app)?.id === pane) void goToPane(workbench, pane);
}
