// tmux's keys, for the commands that mean the same in Tandem. A window is a tab, and a session a workspace.
import type { CommandId } from './commands';
import { parseShortcut, type Shortcut, swallowsTyping } from './shortcuts';

/** A command's first key here is the one that is shown for it. */
const TMUX_KEYS: readonly (readonly [key: string, CommandId])[] = [
  ['%', 'pane.splitRight'],
  ['"', 'pane.splitDown'],
  ['O', 'focus.next'],
  [';', 'focus.last'],
  ['Left', 'focus.left'],
  ['Right', 'focus.right'],
  ['Up', 'focus.up'],
  ['Down', 'focus.down'],
  ...(['Left', 'Right', 'Up', 'Down'] as const).flatMap((way) =>
    ['Ctrl', 'Alt'].map((held) => [`${held}+${way}`, `pane.resize${way}`] as const),
  ),
  ['Shift+E', 'tab.equalise'],
  ['Z', 'pane.zoom'],
  ['X', 'pane.close'],
  ['!', 'pane.moveToTab'],
  ['{', 'pane.moveLeft'],
  ['}', 'pane.moveRight'],
  ['C', 'tab.new'],
  ['N', 'tab.next'],
  ['P', 'tab.previous'],
  ['L', 'tab.back'],
  ...([1, 2, 3, 4, 5] as const).map((number) => [String(number), `tab.${number}`] as const),
  ['9', 'tab.last'],
  [',', 'tab.rename'],
  ['&', 'tab.close'],
  [')', 'workspace.next'],
  ['(', 'workspace.previous'],
  ['$', 'workspace.edit'],
  ['W', 'focus.sidebar'],
  ['S', 'focus.sidebar'],
  ['[', 'terminal.copyMode'],
  ['PageUp', 'terminal.copyMode'],
  [']', 'edit.paste'],
  ['F', 'search.open'],
  [':', 'palette.open'],
  ['?', 'shortcuts.open'],
  // These are Tandem's own, on keys that tmux leaves free or uses for what Tandem lacks.
  ['Space', 'terminal.quickSelect'],
  ['A', 'focus.waiting'],
  ['J', 'drawer.toggle'],
  ['Shift+S', 'tab.typeTogether'],
];

/** It may be written as in tmux.conf, such as `C-a` or `M-Space`. */
export function prefixOf(text: string, mac: boolean): Shortcut | undefined {
  const prefix = parseShortcut(
    text.replace(/^(?:[CM]-)+/i, (held) => held.replace(/c-/i, 'Ctrl+').replace(/m-/i, 'Alt+')),
    mac,
  );
  return prefix && !prefix.after && !swallowsTyping(prefix, false) ? prefix : undefined;
}

/** None while the setting is empty. */
export function tmuxChords(setting: string, mac: boolean): [CommandId, Shortcut][] {
  const after = prefixOf(setting, mac);
  return TMUX_KEYS.flatMap(([key, id]): [CommandId, Shortcut][] => {
    const second = parseShortcut(`F1 ${key}`, mac);
    return after && second ? [[id, { ...second, after }]] : [];
  });
}
