// Which of a pane's jobs are running, and where the keyboard goes when one's row does.
import type { JobSummary } from '@shared/api/jobs';
import type { PaneId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { currentPane } from '../../workbench/current';
import { goToPane } from '../../workbench/layout/actions';
import type { Workbench } from '../../workbench/workbench';

/** Paused ones too. */
export const runningJobs = (pane: PaneState): JobSummary[] =>
  pane.jobs.filter(({ state }) => state !== 'exited');

/** To the terminal or composer, unless the pane has closed or been left. */
export function returnKeyboard(workbench: Workbench, pane: PaneId): void {
  if (currentPane(workbench.state.app)?.id === pane) void goToPane(workbench, pane);
}
