// What each of the history's commands does.
import type { HISTORY_COMMANDS } from '@shared/commands/terminal';
import { FormDialog } from '../../workbench/dialogs/FormDialog';
import type { Action, Workbench } from '../../workbench/workbench';
import { HistoryDialog } from './HistoryDialog';

function askToClear(workbench: Workbench): void {
  workbench.set({
    dialog: (
      <FormDialog
        title="Clear the history?"
        action="Clear history"
        danger
        onSubmit={() => workbench.client.call('history.clear', {})}
      >
        <p>Every stored command of every pane is deleted. This cannot be undone.</p>
        <p className="muted">What terminals show stays. To remove that too, use Erase Output in each.</p>
      </FormDialog>
    ),
  });
}

export const historyActions: Record<keyof typeof HISTORY_COMMANDS, Action> = {
  'history.open': (workbench) => workbench.set({ dialog: <HistoryDialog /> }),
  'history.clear': askToClear,
};
