import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { inspect } from '@test/support/screen/inspect';
import { smallSize, stream } from '@test/support/screen/streams';
import { APPEARANCE } from '@test/support/screen/terminals';
import { Framer } from './framer';
import { Screen, type ScreenMark } from './screen';

const word = fc.constantFrom(
  ...'a|hello world|漢字|👍🏽|e\u0301|\u0301|\t|\b|\r|\n|\x7f|\xa0'.split('|'),
  'x'.repeat(23),
  ...'|0|00|0;1|;4|1|22|31|39|44|49|7|4:3|24|58;5;9|59|38;5;0|48;2;0;0;0|38;5|0:1|01;32'
    .split('|')
    .map((codes) => `\x1b[${codes}m`),
  '\x1b[K',
  '\x1b[1K',
  '\x1b[2K',
);
const line = fc.array(word, { maxLength: 4 }).map((words) => `${words.join('')}\r\n`);
/** Pieces of a few lines each. */
const flood = fc.array(
  fc.array(line, { maxLength: 4 }).map((lines) => lines.join('')),
  { maxLength: 40, size: 'max' },
);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ print: flood }) },
  { weight: 2, arbitrary: fc.record({ print: fc.tuple(stream) }) },
  { weight: 3, arbitrary: fc.constantFrom('mark', 'marks', 'glance', 'glance', 'line', 'query') },
  { weight: 1, arbitrary: fc.record({ size: smallSize }) },
);

function open(size: { rows: number; cols: number }, scrollback: number, floodBytes: number, liveRows = 5000) {
  const seen: unknown[] = [];
  const screen = new Screen({
    size,
    scrollback,
    floodBytes,
    liveRows,
    appearance: () => APPEARANCE,
    reply: (text) => seen.push(text),
  });
  const terminal = screen['terminal'];
  const core = (terminal as any)._core;
  const parse = vi.spyOn(core._inputHandler, 'parse');
  const parsedBytes = () => parse.mock.calls.reduce((sum, [data]) => sum + (data as string).length, 0);
  const whole = () => [screen.snapshot().toString(), inspect({ terminal, core, colors: {} } as any)];
  return { screen, seen, parsedBytes, whole };
}

test('the screen, scrollback, marks and answers are the same with the fast path on and off', async () => {
  let skippedIn = 0;
  const property = fc.property(
    smallSize,
    fc.nat(8),
    fc.constantFrom(2, 5000),
    fc.array(step, { maxLength: 10, size: 'max' }),
    (size, scrollback, liveRows, steps) => {
      const [fast, slow] = [0, Infinity].map((floodBytes) => {
        const { screen, seen, parsedBytes, whole } = open(size, scrollback, floodBytes, liveRows);
        const framer = new Framer();
        const marks: ScreenMark[] = [];
        for (const one of [...steps, 'marks' as const]) {
          if (one === 'mark') marks.push(screen.mark());
          else if (one === 'marks') seen.push(marks.map((mark) => [mark.line, mark.col]));
          else if (one === 'glance') seen.push(screen.text(), screen.modes, screen.snapshot(0).toString());
          else if (one === 'line') seen.push(screen.cursorLine());
          else if (one === 'query') screen.write(framer.push(Buffer.from('\x1b[6n\x1bP$qm\x1b\\')));
          else if ('size' in one) screen.resize(one.size);
          else for (const piece of one.print) screen.write(framer.push(Buffer.from(piece)));
        }
        const result = { seen, whole: whole(), parsed: parsedBytes() };
        screen.dispose();
        return result;
      });
      expect(fast!.seen).toEqual(slow!.seen);
      expect(fast!.whole).toEqual(slow!.whole);
      if (fast!.parsed < slow!.parsed) skippedIn++;
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 400 });
  expect(skippedIn).toBeGreaterThan(100);
});

test('of a flood only the lines that stay are parsed, and one with no line ends is not held without limit', () => {
  const { screen, parsedBytes } = open({ rows: 24, cols: 80 }, 100, 512);
  const piece = Buffer.from(`\x1b[0;31m${'x'.repeat(70)}\r\n`.repeat(50));
  for (let count = 0; count < 1000; count++) screen.write(piece);
  expect(screen.text(1000).lines).toHaveLength(124);
  expect(parsedBytes()).toBeLessThan(5 * piece.length);
  for (let count = 0; count < 48; count++) screen.write(Buffer.alloc(64 * 1024, 'y'));
  expect(parsedBytes()).toBeGreaterThanOrEqual(1024 * 1024);
  screen.dispose();
});
