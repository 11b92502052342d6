import { FormDialog } from '../../workbench/dialogs/FormDialog';
import type { Feature, Workbench } from '../../workbench/workbench';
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

export const history = {
  commands: {
    'history.open': (workbench) => workbench.set({ dialog: <HistoryDialog /> }),
    'history.clear': askToClear,
  },
} satisfies Feature;
