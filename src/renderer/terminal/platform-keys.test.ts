import { expect, test } from 'vitest';
import { clipboardKey, linkModifier } from './platform-keys';

function press(keys: string) {
  const key = keys.split('+').at(-1)!;
  const held = (name: string) => keys.includes(`${name}+`);
  return {
    key,
    code: key,
    ctrlKey: held('Ctrl'),
    shiftKey: held('Shift'),
    altKey: held('Alt'),
    metaKey: false,
  };
}

test.each([
  ['windows', 'Ctrl+c', true, 'copyOnce'],
  ['windows', 'Ctrl+c', false, undefined],
  ['windows', 'Ctrl+v', false, 'paste'],
  ['windows', 'Ctrl+Alt+v', false, undefined],
  ['windows', 'Shift+Insert', false, 'paste'],
  ['linux', 'Ctrl+c', true, undefined],
  ['linux', 'Ctrl+v', false, undefined],
  ['linux', 'Ctrl+Insert', true, 'copy'],
  ['linux', 'Shift+Insert', false, 'paste'],
  ['linux', 'Insert', false, undefined],
  ['macos', 'Ctrl+c', true, undefined],
  ['macos', 'Ctrl+v', false, undefined],
] as const)('on %s, %s (selection: %s) means %s', (os, keys, selection, meaning) => {
  expect(clipboardKey(os, press(keys), selection)).toBe(meaning);
});

test('links open with Cmd on macOS and Ctrl elsewhere', () => {
  expect(linkModifier('macos').key).toBe('metaKey');
  expect(linkModifier('linux').key).toBe('ctrlKey');
});
