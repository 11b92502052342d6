// What a shortcut costs, where the person may not expect it.
import { type Shortcut, shortcutLabel, shortcutText } from '@shared/shortcuts';
import { IN_BROWSER } from '../../client/platform';
import { keptByBrowser } from '../../workbench/commands/browser-keys';
import { MAC } from '../../workbench/commands/keymap';

const TERMINAL_KEYS: Partial<Record<string, string>> = {
  'Ctrl+C': 'interrupt a program',
  'Ctrl+D': 'end a program’s input',
  'Ctrl+Z': 'suspend a program',
};

/** `twice` is for a chord's first key, which reaches the program when it is pressed again. */
export function warningOf(
  shortcut: Shortcut | undefined,
  twice = Boolean(shortcut?.after),
): string | undefined {
  if (!shortcut) return undefined;
  const { after, ...last } = shortcut;
  const kept = [after, last].find((key) => key && IN_BROWSER && keptByBrowser(key, MAC));
  if (kept)
    return `This browser keeps ${shortcutLabel(kept, MAC)} for itself, so it will not reach Tandem here.`;
  const [name, use] = [shortcutLabel(after ?? last, MAC), TERMINAL_KEYS[shortcutText(after ?? last, MAC)]];
  return (
    use &&
    (twice ? `${name} must now be pressed twice to ${use}.` : `${name} can no longer ${use} in a terminal.`)
  );
}
