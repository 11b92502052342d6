import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inspect } from '@test/support/screen/inspect';
import { knownDifference } from '@test/support/screen/known-differences';
import { joinLate, type LateJoin } from '@test/support/screen/late-join';
import { smallSize, stream } from '@test/support/screen/streams';
import { openScreen, openView } from '@test/support/screen/terminals';
import { Framer, MAX_HELD_BYTES } from './framer';

/** For a longer hunt: `SNAPSHOT_EFFORT=30 SNAPSHOT_SEED=2 npm run test:unit -- snapshot`. */
const EFFORT = Number(process.env.SNAPSHOT_EFFORT ?? 1);
const seed = Number(process.env.SNAPSHOT_SEED ?? 1);
const timeout = 90_000 * EFFORT;

/** Any offset is as likely as any other, which fast-check's small-first integers would not give. */
const fraction = fc.noBias(fc.nat(999_999)).map((n) => n / 1_000_000);
const offsetIn = (bytes: Buffer, at: number) => Math.floor(at * (bytes.length + 1));

function expectSame(options: LateJoin) {
  const { late, full } = joinLate(options);
  expect(late).toEqual(full);
}

describe('a view that joins at any byte ends like one that saw everything', () => {
  const recording = (name: string) =>
    readFileSync(join(import.meta.dirname, '../../../../test/support/screen/recordings', `${name}.bin`));

  test.each(['vim', 'htop', 'less', 'wide'])('in the %s recording', { timeout }, async (name) => {
    const bytes = recording(name);
    const vim = recording('vim');
    const property = fc.property(fraction, fc.option(fraction, { freq: 2 }), (at, dirtAt) => {
      const dirt = dirtAt === null ? undefined : vim.subarray(0, offsetIn(vim, dirtAt));
      expectSame({ size: { rows: 16, cols: 60 }, scrollback: 20, bytes, cut: offsetIn(bytes, at), dirt });
    });
    await fc.assert(property, { seed, numRuns: 40 * EFFORT });
  });

  test.each(['fresh', 'used'])('in generated output, when the view is %s', { timeout }, async (kind) => {
    const numRuns = 500 * EFFORT;
    let excuses = 0;
    const inputs = fc.record({
      size: smallSize,
      scrollback: fc.constantFrom(0, 3, 50),
      bytes: stream.map((text) => Buffer.from(text)),
      at: fraction,
      dirt:
        kind === 'used' ? stream.map((text) => Buffer.from(text).subarray(0, -1)) : fc.constant(undefined),
    });
    const property = fc.property(inputs, (input) => {
      const { late, full, excused } = joinLate(
        { ...input, cut: offsetIn(input.bytes, input.at) },
        knownDifference,
      );
      if (excused) excuses++;
      else expect(late).toEqual(full);
    });
    await fc.assert(property, { seed, numRuns });
    expect(excuses / numRuns).toBeLessThan(0.1);
  });

  test.each([
    ['between an emoji and its skin tone', 'a👍', '🏽|'],
    ['between the halves of a flag, at the margin', '12345🇯', '🇵|'],
    ['before a repeat', '\x1b[31m-', '\x1b[4b'],
    ['before a repeat in line-drawing characters', '\x1b(0q', '\x1b[3bq'],
    ['before a mark, in insert mode', 'abcd\r\x1b[4he', '\u0301x'],
    ['with a wrap pending', '123456\x1b[1m', '7'],
    ['with a wrap pending, before a mark that stands alone', '123456\x1b[m', '\u0301'],
    ['with a link open in the saved cursor', '\x1b]8;;https://a.test\x07\x1b7a', '\x1b8b'],
    ['after a wide character wrapped early', '\x1b[7m12345漢', '字'],
    [
      'on the alternate screen',
      `$ vim\r\n\x1b[?1049h\x1b[?1002;1006;2004h${'~\r\n'.repeat(99)}`,
      '\x1b[?1049l$ ',
    ],
    ['with kitty flags on both screens', '\x1b[>1u\x1b[?1049h\x1b[>5u\x1b[>7u', '\x1b[<u\x1b[?1049l'],
  ])('when cut %s', (_, before, after) => {
    const bytes = Buffer.from(before + after);
    expectSame({ size: { rows: 3, cols: 6 }, scrollback: 9, bytes, cut: Buffer.byteLength(before) });
  });

  test.each([
    ['OSC', '\x1b]52;c;', '\x07'],
    ['DCS', '\x1bPq', '\x07still inside\x1b\\'],
    ['APC', '\x1b_G', '\x1b\\'],
    ['PM', '\x1b^', '\x1b\\'],
  ])('when cut in an %s too long to hold back', (_, open, close) => {
    const bytes = Buffer.from(`a${open}${'A'.repeat(3 * MAX_HELD_BYTES)}${close}b`);
    const cut = 2 * MAX_HELD_BYTES;
    expect(new Framer().push(bytes.subarray(0, cut))).toHaveLength(cut);
    expectSame({ size: { rows: 3, cols: 6 }, scrollback: 0, bytes, cut });
  });
});

test('a snapshot holds no query', async () => {
  const property = fc.property(smallSize, stream, (size, text) => {
    const { screen, print } = openScreen(size);
    const view = openView(size, 100, { muted: false });
    print(text);
    view.write(screen.snapshot());
    // Mode 1004 is no query, though xterm reports the focus when it is set.
    expect(view.answers.filter((answer) => answer !== 'focus')).toEqual([]);
  });
  await fc.assert(property, { seed, numRuns: 150 });
});

test('a snapshot after a resize shows the reflowed text', () => {
  const { screen, print } = openScreen({ rows: 4, cols: 20 });
  const full = openView({ rows: 4, cols: 20 });
  const late = openView({ rows: 3, cols: 7 });
  const text = `\x1b[32m${'漢字 and text '.repeat(6)}\x1b[m\r\n$ `;
  print(text);
  full.write(text);
  screen.resize({ rows: 3, cols: 7 });
  full.terminal.resize(7, 3);
  late.write(screen.snapshot());
  expect(inspect(late).normal.rows).toEqual(inspect(full).normal.rows);
  expect(inspect(late).cursor).toEqual(inspect(full).cursor);
});

describe('a snapshot with a size limit', () => {
  const size = { rows: 5, cols: 20 };
  const { screen, print } = openScreen(size, 1000);
  for (let n = 0; n < 300; n++) print(`\x1b[3${n % 8}m行 ${n} ${'x'.repeat(n % 30)}\x1b[m\r\n`);
  const rowsWithin = (maxBytes?: number) => {
    const view = openView(size, 1000);
    view.write(screen.snapshot(maxBytes));
    return inspect(view).normal.rows;
  };

  test.each([300, 1001, 4096])('fills %i bytes with the newest rows', (maxBytes) => {
    const rows = rowsWithin(maxBytes);
    expect(rows).toEqual(rowsWithin().slice(-rows.length));
    expect(screen.snapshot(maxBytes).length).toBeLessThanOrEqual(maxBytes);
    expect(screen.snapshot(maxBytes).length).toBeGreaterThan(maxBytes - 80);
  });

  test('keeps the visible screen whole, however low the limit', () => {
    expect(rowsWithin(0)).toEqual(rowsWithin().slice(-size.rows));
  });
});
