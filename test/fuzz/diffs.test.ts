// Diffs as Tandem writes and reads them, and the lines that a comment follows through one.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { unifiedDiff } from '@main/agents/cards/unified-diff';
import { followLines, linesOf } from '@main/repository/review/follow';
import { readHunks } from '../../src/renderer/features/git/hunks';
import { readDiff } from '../../src/renderer/transcript/diff/unified';
import { fuzz } from '../support/fuzz';
import { jumble } from './values';

/** Most of them look like a diff's own lines. */
const LINES = [
  '',
  'a',
  'b',
  '}',
  '  a',
  '+a',
  '-',
  '--- a',
  '@@ -1 +1 @@',
  '\\ No newline',
  '[…]',
  '漢\u2028',
];
const file = jumble(
  LINES.map((line) => `${line}\n`),
  30,
).chain((text) => fc.constantFrom(text, `${text}last`));

test('a diff that is read back has the right text at each number, and turns one file into the other', async () => {
  const property = fc.property(file, file, (before, after) => {
    const [old, fresh] = [linesOf(before), linesOf(after)];
    const lines = readDiff(unifiedDiff(before, after)).lines.filter(({ kind }) => kind !== 'gap');
    for (const line of lines) {
      if (line.kind !== 'added') expect(line.text).toBe(old[line.old! - 1]);
      if (line.kind !== 'removed') expect(line.text).toBe(fresh[line.new! - 1]);
    }
    const made = old.filter((_, at) => !lines.some((line) => line.kind === 'removed' && line.old === at + 1));
    for (const line of lines) if (line.kind === 'added') made.splice(line.new! - 1, 0, line.text);
    expect(made).toEqual(fresh);
  });
  await fuzz('diffs', 150, property);
});

test('any text can be read as hunks, each of which opens at a line', async () => {
  const text = jumble(
    ['@@ ', '-1', ',2', ' +3', ' +0', ' @@', '\n', '\r\n', '+', '-', '\\', ' ', 'a', '[…]'],
    40,
  );
  const property = fc.property(text, (unified) => {
    for (const { diff, line } of readHunks(unified)) {
      expect(Number.isInteger(line) && line >= 1).toBe(true);
      expect(diff.lines.filter(({ kind }) => kind === 'added')).toHaveLength(diff.added);
    }
  });
  await fuzz('damaged diffs', 300, property);
});

test('a comment follows only to lines that it was on', async () => {
  const property = fc.property(file, file, fc.nat(), fc.nat(4), (before, after, start, more) => {
    const [old, fresh] = [before, after].map((text) => linesOf(text).map((line) => line.trim()));
    fc.pre(old!.length > 0);
    const first = (start % old!.length) + 1;
    const last = Math.min(first + more, old!.length);
    const [from, to] = followLines(before, after, first, last) ?? [];
    if (from === undefined || to === undefined) return;
    expect(from).toBeLessThanOrEqual(to);
    for (const line of [from, to]) expect(old!.slice(first - 1, last)).toContain(fresh![line - 1]);
  });
  await fuzz('comments', 200, property);
});
