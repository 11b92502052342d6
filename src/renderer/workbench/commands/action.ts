import type { PaneState } from '@shared/state';
import type { Action, Workbench } from '../workbench';

/** An action that does nothing while there is no pane. */
export function onPane(action: (workbench: Workbench, pane: PaneState) => unknown): Action {
  return (workbench, pane) => pane && action(workbench, pane);
}
