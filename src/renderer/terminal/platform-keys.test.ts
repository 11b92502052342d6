import { expect, test } from 'vitest';
import { clipboardKey, editingKey, isSystemKey, linkModifier } from './platform-keys';

function press(keys: string) {
  const key = keys.split('+').at(-1)!;
  const held = (name: string) => keys.includes(`${name}+`);
  return {
    key,
    code: key,
    ctrlKey: held('Ctrl'),
    shiftKey: held('Shift'),
    altKey: held('Alt'),
    metaKey: held('Cmd'),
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

const AT_PROMPT = { kitty: false, fullScreen: false, applicationCursor: false };

test.each([
  ['macos', 'Alt+ArrowLeft', {}, '\x1bb'],
  ['macos', 'Cmd+ArrowLeft', {}, '\x01'],
  ['macos', 'Cmd+ArrowLeft', { fullScreen: true }, '\x1b[H'],
  ['macos', 'Cmd+ArrowRight', { fullScreen: true, applicationCursor: true }, '\x1bOF'],
  ['macos', 'Alt+ArrowLeft', { kitty: true }, undefined],
  ['macos', 'Cmd+Backspace', { kitty: true }, undefined],
  ['macos', 'Alt+Shift+ArrowLeft', {}, undefined],
  ['linux', 'Alt+ArrowLeft', {}, undefined],
] as const)('on %s, %s with the modes %o sends %j', (os, keys, modes, sent) => {
  expect(editingKey(os, press(keys), { ...AT_PROMPT, ...modes })).toBe(sent);
});

test('a Mac keeps its keys for minimising and hiding', () => {
  const kept = ['Cmd+m', 'Cmd+h', 'Ctrl+Cmd+f', 'Cmd+j', 'Ctrl+m'].filter((keys) =>
    isSystemKey('macos', press(keys)),
  );
  expect(kept).toEqual(['Cmd+m', 'Cmd+h', 'Ctrl+Cmd+f']);
  expect(isSystemKey('linux', press('Cmd+m'))).toBe(false);
});
