import { expect, test } from 'vitest';
import { COMMAND_IDS, COMMANDS } from './commands';
import {
  bindingsFor,
  commandFor,
  parseShortcut,
  shortcutOf,
  shortcutText,
  swallowsTyping,
} from './shortcuts';

test.each([
  ['Mod+,', false, 'Ctrl+Shift+,'],
  ['mod+t', true, 'Cmd+T'],
  ['shift + control + ArrowUp', false, 'Ctrl+Shift+Up'],
  ['Option+Esc', true, 'Alt+Escape'],
])('%s is understood', (text, mac, expected) => {
  expect(shortcutText(parseShortcut(text, mac)!, mac)).toBe(expected);
});

test.each(['', 'Ctrl', 'Ctrl+', 'Hyper+T', 'Ctrl+K Ctrl+S T'])('%j is not a shortcut', (text) => {
  expect(parseShortcut(text, false)).toBeUndefined();
});

test.each([
  ['Shift+T', false, true],
  ['Enter', false, true],
  ['Alt+E', true, true],
  ['Alt+E', false, false],
  ['F5', false, false],
  ['Shift+PageUp', false, false],
])('%s (macOS: %s) is needed for typing: %s', (text, mac, expected) => {
  expect(swallowsTyping(parseShortcut(text, mac)!, mac)).toBe(expected);
});

test.each([
  ['a', 'KeyQ', 'A'],
  ['е', 'KeyT', 'T'],
  ['<', 'Comma', ','],
])('typing %s at %s counts as %s', (key, code, expected) => {
  expect(shortcutOf({ key, code, ctrlKey: true, altKey: false, shiftKey: true, metaKey: false })?.key).toBe(
    expected,
  );
});

test.each([
  ['Dvorak', ',', 'KeyW', false, 188, ','],
  ['Dvorak', '<', 'KeyW', true, 188, ','],
  ['Dvorak', "'", 'KeyQ', false, 222, "'"],
  ['Dvorak', ':', 'KeyZ', true, 186, ';'],
  ['Dvorak', '}', 'Equal', true, 221, ']'],
  ['Dvorak', '_', 'Quote', true, 189, '-'],
  ['German', '+', 'BracketRight', false, 187, '='],
  ['German', '*', 'BracketRight', true, 187, '='],
  ['German', '-', 'Slash', false, 189, '-'],
  ['German', ';', 'Comma', true, 188, ','],
  ['German', '=', 'Digit0', true, 48, '0'],
  ['Swedish', '?', 'Minus', true, 187, '='],
  ['French', '?', 'KeyM', true, 188, ','],
  ['French', "'", 'Digit4', false, 52, '4'],
  ['Hebrew', "'", 'KeyW', false, 87, 'W'],
  ['Russian', 'Б', 'Comma', true, 188, ','],
  ['US', '?', 'Slash', true, 191, '/'],
])(
  'on %s, %s at %s (Shift: %s, key code %i) counts as %s',
  (_layout, key, code, shiftKey, keyCode, expected) => {
    const press = { key, code, keyCode, shiftKey, ctrlKey: true, altKey: false, metaKey: false };
    expect(shortcutOf(press)?.key).toBe(expected);
  },
);

test.each([true, false])('every default is readable, its own and no use for typing (macOS: %s)', (mac) => {
  const bindings = bindingsFor({ keys: {} }, mac);
  expect(COMMAND_IDS.filter((id) => 'key' in COMMANDS[id] && !bindings.has(id))).toEqual(
    mac ? [] : ['edit.undo', 'edit.redo', 'terminal.clear'],
  );
  expect([...bindings].filter(([, shortcut]) => swallowsTyping(shortcut, mac))).toEqual([]);
});

test("a person's shortcut wins over another command's default, and null leaves none", () => {
  const bindings = bindingsFor({ keys: { 'tab.next': 'Ctrl+Shift+T', 'pane.close': null } }, false);
  expect(commandFor(bindings, parseShortcut('Mod+T', false)!)).toBe('tab.next');
  expect([bindings.has('tab.new'), bindings.has('pane.close')]).toEqual([false, false]);
});
