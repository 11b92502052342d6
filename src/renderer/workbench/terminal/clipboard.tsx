// Copying from a terminal and pasting into it. Keys, menus and the middle button all end in one `paste` event, so
// no route can miss the warning.
import type { Terminal } from '@xterm/xterm';
import type { ShellId } from '@shared/ids';
import { pastedFiles } from '../../client/incoming-files';
import { disarm, needsWarning } from '../../terminal/paste-text';
import type { Workbench } from '../workbench';
import { typePaths } from './drop';
import { PasteWarning } from './PasteWarning';

export function writeClipboard(workbench: Workbench, text: string): void {
  void workbench.attempt(workbench.client.desktop('writeClipboard', text));
}

export function copySelection(workbench: Workbench, terminal: Terminal): void {
  if (terminal.hasSelection()) writeClipboard(workbench, terminal.getSelection());
}

export function requestPaste(workbench: Workbench, terminal: Terminal): void {
  terminal.focus();
  void workbench.attempt(workbench.client.desktop('edit', 'paste'));
}

export function confirmPastes(workbench: Workbench, terminal: Terminal, shell: ShellId): void {
  const listener = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
    const files = pastedFiles(event.clipboardData, workbench.client);
    if (files.length > 0) return void workbench.attempt(typePaths(workbench, terminal, shell, files));
    const text = disarm(event.clipboardData?.getData('text/plain') ?? '');
    if (needsWarning(text, terminal.modes.bracketedPasteMode)) {
      workbench.set({ dialog: <PasteWarning text={text} onPaste={(chosen) => terminal.paste(chosen)} /> });
    } else if (text !== '') terminal.paste(text);
  };
  terminal.element?.addEventListener('paste', listener, { capture: true });
}

/** Copies a command's output, by default the last one's. It comes from the shell's log, which has more than the scrollback. */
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
