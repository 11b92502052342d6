import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inspect } from '@test/support/screen/inspect';
import { smallSize, stream } from '@test/support/screen/streams';
import { APPEARANCE, openScreen } from '@test/support/screen/terminals';
import { Framer } from './framer';
import type { Screen, ScreenMark } from './screen';

const coreOf = (screen: Screen) => (screen['terminal'] as any)._core;
/** How many rows xterm has the cells of. */
const rowsWithCells = (screen: Screen): number =>
  coreOf(screen).buffers.normal.lines._array.filter((row: any) => row?._data).length;

const word = fc.constantFrom(
  ...'a|hello world|漢字|👍🏽|e\u0301|\x1b[41m|\x1b[4:3m|\x1b[m|\x1b]8;;https://a.test\x07|\x1b]8;;\x07'.split(
    '|',
  ),
);
const lines = fc.array(fc.array(word, { maxLength: 6 }), { maxLength: 12, size: 'max' });
const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ print: lines.map((all) => all.map((words) => `${words.join('')}\r\n`).join('')) }),
  },
  { weight: 1, arbitrary: fc.record({ print: stream }) },
  { weight: 5, arbitrary: fc.record({ pack: fc.integer({ min: 1, max: 4 }) }) },
  { weight: 3, arbitrary: fc.constantFrom('mark', 'snapshot', 'text') },
  { weight: 1, arbitrary: fc.record({ size: smallSize }) },
  { weight: 1, arbitrary: fc.record({ limit: fc.nat(20) }) },
);

test('the screen, scrollback and marks are the same whether or not rows are packed', async () => {
  let packedIn = 0;
  const property = fc.property(
    smallSize,
    fc.nat(20),
    fc.constantFrom(6, 5000),
    fc.array(step, { maxLength: 16, size: 'max' }),
    (size, scrollback, liveRows, steps) => {
      const [packed, plain] = [true, false].map((packs) => {
        const { screen } = openScreen(size, scrollback, APPEARANCE, liveRows);
        const [framer, marks, seen] = [new Framer(), [] as ScreenMark[], [] as unknown[]];
        let blocks = 0;
        for (const one of [...steps, 'snapshot' as const]) {
          if (one === 'mark') marks.push(screen.mark());
          else if (one === 'snapshot')
            seen.push(
              screen.snapshot().toString(),
              marks.map(({ line }) => line),
            );
          else if (one === 'text')
            seen.push(
              screen.text(3),
              screen.cursorLine(),
              marks.map((mark) => screen.textFrom(mark)),
            );
          else if ('print' in one) screen.write(framer.push(Buffer.from(one.print)));
          else if ('size' in one) screen.resize(one.size);
          else if ('limit' in one) screen.setScrollback(one.limit);
          else if (packs) {
            while (screen['packer'].packBlock(one.pack)) blocks++;
            screen['packer']['rows'].releaseDropped();
          }
        }
        if (blocks > 0) packedIn++;
        seen.push(inspect({ terminal: screen['terminal'], core: coreOf(screen), colors: {} } as any));
        screen.dispose();
        return seen;
      });
      expect(packed).toEqual(plain);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 300 });
  expect(packedIn).toBeGreaterThan(100);
});

test('a scrollback loses its cells once output calms, and again after a resize, and a snapshot needs none', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { screen, print } = openScreen({ rows: 24, cols: 80 }, 1000);
  for (let second = 0; second < 10; second++) {
    print(`\x1b[A\n${'a line of a long build\r\n'.repeat(8000)}`);
    vi.advanceTimersByTime(1000);
    expect(rowsWithCells(screen)).toBe(1024);
  }
  const before = screen.snapshot();
  vi.advanceTimersByTime(5000);
  expect(screen.snapshot()).toEqual(before);
  expect(rowsWithCells(screen)).toBeLessThan(24 + 128);
  screen.resize({ rows: 24, cols: 70 });
  vi.advanceTimersByTime(5000);
  expect(rowsWithCells(screen)).toBeLessThan(24 + 128);
  screen.dispose();
});
