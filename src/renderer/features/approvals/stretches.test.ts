import { expect, test } from 'vitest';
import { stretchesOf } from './stretches';

test('only the lines of a hunk are marked, and none is left out', () => {
  const detail = '-rf\n@@ -1,2 +1,3 @@\n a\n-b\n+c\n+d\n\n+note';
  const stretches = stretchesOf(detail);
  expect(stretches.map(({ lines }) => lines?.map(({ kind }) => kind))).toEqual([
    undefined,
    ['same', 'removed', 'added', 'added'],
    undefined,
  ]);
  expect(stretchesOf('@@ -1 +1 @@\n+a\n\\rm -rf ~').at(-1)).toEqual({ text: '\\rm -rf ~' });
  expect(stretches.map(({ text }) => text).join('')).toBe(detail);
});
