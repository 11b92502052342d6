import { expect, test } from 'vitest';
import { createTerminal } from '@system/screen/headless';
import { parseNow } from '@system/screen/internals';
import { placeIn, returnTo } from './scroll-place';

function showing(first: number, last: number): any {
  const terminal = createTerminal({ rows: 10, cols: 20 }, 1000);
  for (let line = first; line <= last; line++) parseNow(terminal, `${line}\r\n`);
  return terminal;
}

test.each([
  ['the same lines', 1, 300, '262'],
  ['more lines', 1, 900, '262'],
  ['more lines, and the oldest gone', 200, 900, '262'],
  ['other lines altogether', 400, 900, '862'],
])('a repaint that brings %s keeps the place', (_, first, last, top) => {
  const [before, after] = [showing(1, 300), showing(first, last)];
  before.scrollLines(-30);
  returnTo(after, placeIn(before));
  expect(placeIn(after).rows[0]).toBe(top);
});
