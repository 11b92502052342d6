import { expect, test } from 'vitest';
import { bindingsFor, shortcutText } from '@shared/shortcuts';
import { browserBindings } from './browser-keys';

function texts(mac: boolean, keys = {}): Record<string, string> {
  const bindings = browserBindings(bindingsFor({ keys }, mac), mac);
  return Object.fromEntries([...bindings].map(([id, shortcut]) => [id, shortcutText(shortcut, mac)]));
}

test.each([
  [false, { 'tab.new': 'Alt+Shift+T', 'palette.open': 'Alt+Shift+P', 'pane.splitRight': 'Ctrl+Shift+D' }],
  [
    true,
    {
      'tab.new': 'Ctrl+Shift+T',
      'tab.1': 'Ctrl+Shift+1',
      'pane.splitRight': 'Cmd+D',
      'focus.left': 'Ctrl+Cmd+Left',
    },
  ],
])('reserved shortcuts move, to keys of their own, and Quit has none (macOS: %s)', (mac, wanted) => {
  const found = texts(mac);
  expect(found).toMatchObject(wanted);
  expect(found['app.quit']).toBeUndefined();
  expect(new Set(Object.values(found)).size).toBe(Object.keys(found).length);
});

test("a stand-in does not take the person's own shortcut", () => {
  expect(texts(false, { 'tab.rename': 'Alt+Shift+T' })).toMatchObject({
    'tab.rename': 'Alt+Shift+T',
    'tab.new': 'Ctrl+Shift+T',
  });
});
