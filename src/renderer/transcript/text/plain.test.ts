import { expect, test } from 'vitest';
import { readDiff } from '../diff/unified';
import { excerpt, plainOutput, revealed, splitAtFences } from './plain';

test.each([
  ['\x1b[1;31mred\x1b[m\x1b(B\r\nnext\n', 'red\nnext'],
  ['\x1b]8;;https://a.example\x1b\\link\x1b]8;;\x07', 'link'],
  ['10%\r50%\r100%\r\n', '100%'],
  ['\x1b]0;never ended\nkept\x07\x1b[3', '\nkept'],
])('output %j shows as %j', (output, shown) => {
  expect(plainOutput(output)).toBe(shown);
});

test('a command cannot hide or reorder part of itself', () => {
  expect(revealed('ls\r\u202erm')).toBe(String.raw`ls\u{d}\u{202e}rm`);
});

test('text is folded by lines or by length, unless that would save little', () => {
  expect(excerpt('1\n2\n3\n4', 2, 'start')).toBeUndefined();
  expect(excerpt('1\n2\n3\n4\n5', 2, 'start')).toBe('1\n2');
  expect(excerpt('1\n2\n3\n4\n5', 2, 'end')).toBe('4\n5');
  expect(excerpt('x'.repeat(1e6), 2, 'end')).toHaveLength(320);
});

test('a diff is numbered from its hunks, and has no numbers where it does not know them', () => {
  const { lines, ...counts } = readDiff(
    '@@ -8,2 +9,3 @@\n same\n--- old\n+new\n+more\n\\ No newline at end of file\n@@ -20 +22 @@\n-gone\n[…]\n+later\n',
  );
  expect(counts).toEqual({ added: 3, removed: 2 });
  expect(lines.map((line) => [line.kind, line.old, line.new, line.text].filter(Boolean).join(' '))).toEqual([
    'same 8 9 same',
    'removed 9 -- old',
    'added 10 new',
    'added 11 more',
    'gap',
    'removed 20 gone',
    'gap',
    'added later',
  ]);
});

test.each([
  [' plain\n', [' plain\n']],
  ['Why?\n\n```\n  a\n```\n', ['Why?', '  a', '']],
  ['````sh\n```\n````\nAnd', ['', '```', 'And']],
  ['```\nnever closed', ['```\nnever closed']],
])('the message %j is split at its fences', (text, parts) => {
  expect(splitAtFences(text)).toEqual(parts);
});
