// Copying a command or its output. Both come from the services, whose log has more than the scrollback.
import type { ShellId } from '@shared/ids';
import type { Workbench } from '../workbench';
import { writeClipboard } from './clipboard';

/** With no id, the last command's. */
export async function copyOutput(workbench: Workbench, shell: ShellId, id?: number): Promise<void> {
  const text = await workbench.ask('shells.commandText', { id: shell, command_id: id });
  if (!text) return;
  if (text.truncated && text.output === '')
    return workbench.set({
      error: 'Tandem has not kept the output of that command. Select it on the screen to copy it.',
    });
  writeClipboard(workbench, text.output);
  if (text.truncated)
    workbench.set({ error: 'That output is too long to copy whole, so only its end was copied.' });
}

export async function copyCommand(workbench: Workbench, shell: ShellId, id: number): Promise<void> {
  const text = await workbench.ask('shells.commandText', { id: shell, command_id: id });
  if (text?.command.trim() === '') workbench.set({ error: 'Tandem has not kept the text of that command.' });
  else if (text) writeClipboard(workbench, text.command);
}
