// Gives a new terminal view its keys, mouse buttons, clipboard, drops and links. All end when the terminal is disposed.
import type { ShellId } from '@shared/ids';
import type { TerminalView } from '../../terminal/terminal-view';
import type { HoveredLink } from '../../ui/LinkTarget';
import type { Workbench } from '../workbench';
import { confirmPastes, writeClipboard } from './clipboard';
import { acceptDrops } from './drop';
import { handleKeys } from './keys';
import { addLinks } from './links';
import { shareButtons } from './mouse';

const INPUT_FULL =
  'That input was not sent: it is more than the program has room for. Let it catch up, or paste less at a time.';

const NOT_CONNECTED = 'What you typed was not sent, because that shell is not connected.';

export function addInputHandlers(
  workbench: Workbench,
  { terminal, refused, copied }: TerminalView,
  shell: ShellId,
  onHover: (link: HoveredLink | undefined) => void,
): void {
  handleKeys(workbench, terminal);
  shareButtons(terminal);
  confirmPastes(workbench, terminal, shell);
  acceptDrops(workbench, terminal, shell);
  addLinks(workbench, terminal, shell, onHover);
  copied.on((text) => writeClipboard(workbench, text));
  // The next key clears these errors. If that key is refused too, the error comes straight back.
  terminal.onKey(() => [INPUT_FULL, NOT_CONNECTED].forEach((error) => workbench.withdraw(error)));
  refused.on((reason) => {
    if (reason === 'input_full') workbench.set({ error: INPUT_FULL });
    if (reason === 'disconnected') workbench.set({ error: NOT_CONNECTED });
  });
}
