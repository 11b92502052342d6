// Asks before erasing a shell's output.
import type { ShellId } from '@shared/ids';
import { FormDialog } from '../ui/FormDialog';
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
          Its screen, scrollback and stored commands are removed from this computer and from any phone that is
          watching. This cannot be undone.
        </p>
        <p className="muted">
          Programs keep running. What an agent has already read, and the shell's own history file, are not
          affected.
        </p>
      </FormDialog>
    ),
  });
}
