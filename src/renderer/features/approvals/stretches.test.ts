import { expect, test } from 'vitest';
import { stretchesOf } from './stretches';

test('only the lines of a hunk are marked, and none is left out', () => {
  const detail = '-rf\n@@ -1,2 +1,3 @@\n a\n-b\n+c\n+d\n\n+note';
  const stretches = stretchesOf(detail);
  expect(stretches.map(({ change }) => change ?? '')).toEqual(['', 'hunk', '', 'removed', 'added', '']);
  expect(stretches.map(({ text }) => text).join('')).toBe(detail);
});
