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

/** On macOS Ctrl+click is a right-click. */
export function linkModifier(os: Os): { key: 'metaKey' | 'ctrlKey'; label: string } {
  return os === 'macos' ? { key: 'metaKey', label: '⌘' } : { key: 'ctrlKey', label: 'Ctrl' };
}
