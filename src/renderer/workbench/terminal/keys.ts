// The few keys that xterm would get wrong if left to itself.
import type { Terminal } from '@xterm/xterm';
import { KEYBOARD_OS } from '../../client/platform';
import { typeFor, usesKittyKeys } from '../../terminal/internals';
import { clipboardKey, editingKey, isSystemKey } from '../../terminal/platform-keys';
import type { Workbench } from '../workbench';
import { copySelection, requestPaste } from './clipboard';

/**
 * Ctrl+J. Agents' text interfaces take it for a new line, and shells and password prompts for Enter. The other
 * common choice, Escape and Enter, would put an Escape into a password.
 */
const NEW_LINE = '\n';

function isShiftEnter({ key, shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  return key === 'Enter' && shiftKey && !ctrlKey && !altKey && !metaKey;
}

export function handleKeys(workbench: Workbench, terminal: Terminal): void {
  const take = (event: KeyboardEvent): boolean => {
    const wanted = clipboardKey(KEYBOARD_OS, event, terminal.hasSelection());
    const editing = editingKey(KEYBOARD_OS, event, {
      kitty: usesKittyKeys(terminal),
      fullScreen: terminal.buffer.active.type === 'alternate',
      applicationCursor: terminal.modes.applicationCursorKeysMode,
    });
    if (editing) typeFor(terminal, event, editing);
    else if (wanted === 'paste') requestPaste(workbench, terminal);
    else if (wanted) copySelection(workbench, terminal);
    else if (isShiftEnter(event) && !usesKittyKeys(terminal)) terminal.input(NEW_LINE);
    else return false;
    if (wanted === 'copyOnce') terminal.clearSelection();
    return true;
  };
  terminal.attachCustomKeyEventHandler((event) => {
    // This Enter belongs to the input method, which commits its text with it.
    if (event.isComposing) return event.key !== 'Enter';
    if (isSystemKey(KEYBOARD_OS, event)) return false;
    if (event.type !== 'keydown' || !take(event)) return true;
    event.preventDefault();
    return false;
  });
}
