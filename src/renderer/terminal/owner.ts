import type { ShellId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import type { Workbench } from '../workbench/workbench';

/** The pane that has this shell as its own or its shared one. A private shell is neither. */
export function paneWithShell({ state }: Workbench, id: ShellId): PaneState | undefined {
  return Object.values(state.app.panes).find((pane) => pane.shell?.id === id || pane.sharedShell?.id === id);
}
