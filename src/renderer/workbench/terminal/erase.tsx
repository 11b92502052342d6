// Asks before erasing a shell's output.
import type { ShellId } from '@shared/ids';
import { FormDialog } from '../dialogs/FormDialog';
import type { Workbench } from '../workbench';

export function askToErase(workbench: Workbench, id: ShellId): void {
  const shared = Object.values(workbench.state.app.panes).some((pane) => pane.sharedShell?.id === id);
  workbench.set({
    dialog: (
      <FormDialog
        title={`Erase this ${shared ? 'shared shell' : 'terminal'}'s output?`}
        action="Erase"
        danger
        onSubmit={() => workbench.client.call('shells.erase', { id })}
      >
        <p>
          Its screen, scrollback and stored commands are removed from this computer and from any device that
          is watching.{shared && ' So are the agent’s cards that repeat them.'} This cannot be undone.
        </p>
        <p className="muted">
          Programs keep running. An agent still knows what it has read, and the shell keeps its own history
          file.
        </p>
      </FormDialog>
    ),
  });
}
