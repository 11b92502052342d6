// Going from a stored command to where it ran.
import { flushSync } from 'react-dom';
import type { HistoryEntry } from '@shared/api/history';
import { ownShellId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { goToPane, setDrawerFocused } from '../../workbench/keyboard';
import type { Workbench } from '../../workbench/workbench';

export function ranInDrawer(entry: HistoryEntry): boolean {
  return entry.shell_id !== ownShellId(entry.block_id);
}

export async function jumpTo(workbench: Workbench, pane: PaneState, entry: HistoryEntry): Promise<void> {
  const inDrawer = ranInDrawer(entry);
  flushSync(() => workbench.set({ dialog: null }));
  setDrawerFocused(workbench, pane, inDrawer);
  if (inDrawer) await workbench.ask('panes.update', { id: pane.id, drawer_open: true });
  await goToPane(workbench, pane.id);
  // By the next frame a view that was not there has been made.
  await new Promise(requestAnimationFrame);
  workbench.views.get(entry.shell_id)?.marks.goTo(entry.id);
}
