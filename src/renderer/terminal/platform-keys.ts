// What each platform's users expect of keys and clicks in a terminal, beyond the commands' own shortcuts.
import { type KeyPress, shortcutOf, shortcutText } from '@shared/shortcuts';
import type { AppState } from '@shared/state';

type Os = AppState['os'];

/** `copyOnce` also drops the selection, so that the next Ctrl+C interrupts. */
export type ClipboardKey = 'copy' | 'copyOnce' | 'paste';

export function clipboardKey(os: Os, press: KeyPress, hasSelection: boolean): ClipboardKey | undefined {
  const shortcut = shortcutOf(press);
  if (!shortcut || os === 'macos') return undefined;
  const keys = shortcutText(shortcut, false);
  if (keys === 'Ctrl+Insert') return 'copy';
  if (keys === 'Shift+Insert') return 'paste';
  if (os !== 'windows') return undefined;
  if (keys === 'Ctrl+C' && hasSelection) return 'copyOnce';
  return keys === 'Ctrl+V' ? 'paste' : undefined;
}

/** What a Mac's text fields do with these keys, in the keys that bash, zsh and fish all know. */
const MAC_EDITING: Readonly<Record<string, string>> = {
  'Alt+Left': '\x1bb',
  'Alt+Right': '\x1bf',
  'Alt+Backspace': '\x1b\x7f',
  'Alt+Delete': '\x1bd',
  'Cmd+Left': '\x01',
  'Cmd+Right': '\x05',
  'Cmd+Backspace': '\x15',
  'Cmd+Delete': '\x0b',
};
/** Home and End, by their last letters. In a full-screen program Ctrl+A may change a number, or be a prefix. */
const MAC_LINE_ENDS: Readonly<Record<string, string>> = { 'Cmd+Left': 'H', 'Cmd+Right': 'F' };
/** Minimise, Hide, the next window, full screen and the character viewer. */
const MAC_SYSTEM = /^((Alt\+)?Cmd\+[MH]|(Shift\+)?Cmd\+`|Ctrl\+Cmd\+(F|Space))$/;

export interface KeyModes {
  /** The program asked for kitty's keyboard protocol, and so tells every key apart by itself. */
  kitty: boolean;
  fullScreen: boolean;
  applicationCursor: boolean;
}

function macKeys(os: Os, press: KeyPress): string {
  const shortcut = os === 'macos' ? shortcutOf(press) : undefined;
  return shortcut ? shortcutText(shortcut, true) : '';
}

/** What to send for one of a Mac's editing keys, in place of what xterm would. */
export function editingKey(os: Os, press: KeyPress, modes: KeyModes): string | undefined {
  const keys = modes.kitty ? '' : macKeys(os, press);
  const end = modes.fullScreen ? MAC_LINE_ENDS[keys] : undefined;
  return end ? `\x1b${modes.applicationCursor ? 'O' : '['}${end}` : MAC_EDITING[keys];
}

/** The system acts on such a key only if the page leaves it alone, which under kitty's protocol xterm would not. */
export function isSystemKey(os: Os, press: KeyPress): boolean {
  return MAC_SYSTEM.test(macKeys(os, press));
}

/** On macOS Ctrl+click is a right-click. */
export function linkModifier(os: Os): { key: 'metaKey' | 'ctrlKey'; label: string } {
  return os === 'macos' ? { key: 'metaKey', label: '⌘' } : { key: 'ctrlKey', label: 'Ctrl' };
}
