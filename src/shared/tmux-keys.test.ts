import { expect, test } from 'vitest';
import type { PaneId } from './ids';
import { arrange, dividerBeside, equalised, insertBeside, type Layout } from './layout';
import { conflictOf, faultOf } from './settings/check';
import { bindingsFor, chordsOf, parseShortcut, shortcutText } from './shortcuts';
import { tmuxChords } from './tmux-keys';

const textOf = (text: string) => {
  const shortcut = parseShortcut(text, false);
  return shortcut && shortcutText(shortcut, false);
};

test('a chord is two shortcuts with a space between them', () => {
  expect(['ctrl + b  c', 'Mod+K %', 'Alt+A Ctrl+Left', 'Ctrl+B C D', 'Ctrl+B nothing'].map(textOf)).toEqual([
    'Ctrl+B C',
    'Ctrl+Shift+K %',
    'Alt+A Ctrl+Left',
    undefined,
    undefined,
  ]);
  expect(faultOf('keys.tab.new', 'G G', false)).toContain('needed for typing');
  expect(conflictOf('keys.tab.new', 'Ctrl+B', [['keys.pane.zoom', 'Ctrl+B Z']], false)).toContain(
    '"keys.pane.zoom" is Ctrl+B Z',
  );
  expect(bindingsFor({ keys: { 'tab.close': 'Mod+K X' } }, false).has('focus.waiting')).toBe(false);
});

test('the second key goes by the symbol that it types, on any layout', () => {
  const press = { key: '"', code: 'Digit3', ctrlKey: false, altKey: false, shiftKey: false, metaKey: false };
  expect(chordsOf(parseShortcut('Ctrl+B', false)!, press)[0]).toEqual(parseShortcut('Ctrl+B "', false));
});

test("the prefix may be written as tmux writes it, and each of tmux's keys has one command", () => {
  const chords = tmuxChords('C-a', false).map(([id, chord]) => [shortcutText(chord, false), id] as const);
  expect(Object.fromEntries(chords)).toMatchObject({
    'Ctrl+A %': 'pane.splitRight',
    'Ctrl+A Ctrl+Up': 'pane.resizeUp',
  });
  expect(new Map(chords).size).toBe(chords.length);
  expect(tmuxChords('', false)).toEqual([]);
  expect(faultOf('keyboard.tmuxPrefix', 'b', false)).toContain('one key with Ctrl or Alt');
});

test('equalising gives panes in a row the same width, and a pane is resized at its own edge', () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'] as PaneId[] as [PaneId, PaneId, PaneId, PaneId];
  const layout: Layout = insertBeside(
    insertBeside(insertBeside({ pane: a }, a, 'right', b), b, 'right', c),
    a,
    'bottom',
    d,
  );
  for (const { width } of arrange(equalised(layout)).rects.values()) expect(width).toBeCloseTo(1 / 3);
  expect([a, b, c, d].map((pane) => dividerBeside(layout, pane, 'row')?.path)).toEqual(['', '1', '1', '']);
  expect([b, d].map((pane) => dividerBeside(layout, pane, 'column')?.path)).toEqual([undefined, '0']);
});
