import type { IBuffer } from '@xterm/xterm';
import { expect, test } from 'vitest';
import { openView } from '@test/support/screen/terminals';
import { CopyMode } from './copy-mode';
import { Grid } from './grid';
import { targetsIn } from './targets';

function gridOf(text: string, cols = 20, rows = 4) {
  const { terminal, write } = openView({ rows, cols });
  write(text.replaceAll('\n', '\r\n'));
  return new Grid(terminal.buffer.active as IBuffer, cols);
}

const TEXT = 'one two.three  four\n  漢字 é end\n\na long line that wraps over rows\nab 12\ncd 34\n$ ';

/** Keys are parted by spaces. `/text` is a whole search. It starts on the first cell. */
function after(keys: string) {
  const mode = new CopyMode(gridOf(TEXT), 4, 0, { x: 0, y: 0 });
  for (const key of keys.split(' '))
    if (mode.press(/^[/?]/.test(key) ? key[0]! : key) === 'ask') mode.find(key.slice(1));
  return mode;
}

test.for([
  ['v e', 'one'],
  ['w v E', 'two.three'],
  ['2 w v w', '.t'],
  ['W W v $', 'four'],
  ['$ v b b', 'three  four'],
  ['$ v B B', 'two.three  four'],
  ['4 w w v l', '漢字'],
  ['j ^ v 3 l', '漢字 é'],
  ['v f t ; ,', 'one t'],
  ['v t .', 'one two'],
  ['$ v F w', 'wo.three  four'],
  ['V j', 'one two.three  four\n  漢字 é end'],
  ['5 G V', 'a long line that wraps over rows'],
  ['/wraps v e', 'wraps'],
  ['/WRAPS v', 'o'],
  ['/s v n', 's over rows'],
  ['?34 Ctrl+v k l', '12\n34'],
  ['/ab Ctrl+v j $', 'ab 12\ncd 34'],
  ['G v g g', TEXT.trimEnd()],
  ['} v } o', '\na long line that wraps over rows\nab 12\ncd 34\n$'],
  ['$ j j k k v', 'r'],
  ['Ctrl+f H', 'a long line that wraps over rows'],
  ['L v V Escape k k', '  漢字 é end'],
  ['9 9 9 9 9 9 9 9 w', '$'],
])('%s selects %j', ([keys, text]) => expect(after(keys!).text).toBe(text));

test('the view follows the cursor, and a search that finds nothing says so', () => {
  expect([after('G').top, after('G Ctrl+u').top, after('G g g').top]).toEqual([4, 2, 0]);
  expect([after('/nowhere').sought.missed, after('/12').sought.missed]).toEqual([true, false]);
});

test('quick select finds addresses, paths and hashes across wrapped rows, and not prose', () => {
  const targets = [
    'https://example.com/a_(b)?c=1',
    'src/漢字.ts:3:7',
    '~/notes',
    './run',
    'README.md',
    '7acb9c7',
    '127.0.0.1:3000',
    '.gitignore',
    'Makefile:12',
    '0xdeadbeef',
    'git@host:o/r.git',
  ];
  const grid = gridOf(
    `See (${targets[0]}), and ${targets.slice(1).join(', ')}.\nDefaced 3/4 of it at 10:30, v1.2 f.call(x) ${targets[5]}`,
    30,
    12,
  );
  const found = targetsIn(grid, 0, 12);
  expect(found.map(({ text }) => text).toReversed()).toEqual([...targets, targets[5]]);
  expect(found.filter(({ text }) => text === targets[5]).map(({ label }) => label)).toEqual(['a', 'a']);
});

test('with many targets, no label is the start of another', () => {
  const labels = targetsIn(
    gridOf(Array.from({ length: 800 }, (_, index) => `a/${index}`).join(' '), 200, 30),
    0,
    30,
  ).map(({ label }) => label);
  expect(new Set(labels).size).toBe(800);
  expect(
    labels.filter((label) => labels.some((other) => other !== label && other.startsWith(label))),
  ).toEqual([]);
});
