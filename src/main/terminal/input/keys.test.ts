import { expect, test } from 'vitest';
import { encodeKey } from './keys';

test.each([
  ['Enter', '\r'],
  ['shift+enter', '\x1b\r'],
  ['CTRL+C', '\x03'],
  ['ctrl+[', '\x1b'],
  ['ctrl+space', '\0'],
  ['ctrl+alt+a', '\x1b\x01'],
  ['alt+b', '\x1bb'],
  ['shift+a', 'A'],
  ['shift+tab', '\x1b[Z'],
  ['backspace', '\x7f'],
  ['up', '\x1b[A'],
  ['ctrl+left', '\x1b[1;5D'],
  ['page_down', '\x1b[6~'],
  ['shift+f5', '\x1b[15;2~'],
  ['f1', '\x1bOP'],
  ['G', 'G'],
  ['+', '+'],
  ['漢', '漢'],
])('%s sends %j', (name, bytes) => {
  expect(encodeKey(name, false)).toBe(bytes);
});

test('only unmodified cursor keys follow application mode', () => {
  expect(['up', 'ctrl+up', 'delete'].map((name) => encodeKey(name, true))).toEqual([
    '\x1bOA',
    '\x1b[1;5A',
    '\x1b[3~',
  ]);
});

test.each(['', 'ctrl+', 'ctrl+é', 'f13', 'hyper+x', 'constructor'])('%j is refused by name', (name) => {
  expect(() => encodeKey(name, false)).toThrow(`keys: "${name}"`);
});
