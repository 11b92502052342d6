import { createRequire } from 'node:module';
import type * as Headless from '@xterm/headless';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { quickenCells } from '@shared/terminal/quick-cells';
import { parseNow } from '@system/screen/internals';
import { inspect } from '@test/support/screen/inspect';
import { smallSize, stream } from '@test/support/screen/streams';

const load = createRequire(import.meta.url);

/** A copy of xterm whose classes nothing has changed. */
function freshXterm(): typeof Headless {
  const path = load.resolve('@xterm/headless');
  const shared = load.cache[path];
  delete load.cache[path];
  try {
    return load(path);
  } finally {
    load.cache[path] = shared;
  }
}

const [quickXterm, plainXterm] = [freshXterm(), freshXterm()];

const redraw = fc
  .array(
    fc.constantFrom(
      ...'a|text|───|─a─|│|é|漢|漢字|🇯|🇯🇯🇯|\u0600|\u0600\u0600|\u0301|\xad|\u1112\u1112|❤|\ufe0f|\r|\b|\n'.split(
        '|',
      ),
      ...'K|1K|2K|?K|X|3X|2G|3G|A|31m|44m|4m|m|1"q'.split('|').map((rest) => `\x1b[${rest}`),
    ),
    { maxLength: 12 },
  )
  .map((parts) => parts.join(''));

test('printing and erasing give the same cells, text and dirty rows as xterm gives by itself', async () => {
  const prints = [0, 0];
  const property = fc.property(
    smallSize,
    fc.array(fc.oneof({ weight: 5, arbitrary: redraw }, stream), { maxLength: 12, size: 'max' }),
    (size, writes) => {
      const [quick, plain] = [quickXterm, plainXterm].map(({ Terminal }, side) => {
        const terminal = new Terminal({ ...size, scrollback: 5, allowProposedApi: true, logLevel: 'off' });
        terminal.loadAddon(new (load('@xterm/addon-unicode-graphemes').UnicodeGraphemesAddon)());
        if (side === 0) quickenCells(terminal);
        const core = (terminal as any)._core;
        const print = vi.spyOn(core._inputHandler, 'print');
        const seen: unknown[] = [];
        core._inputHandler.onRequestRefreshRows((rows: unknown) => seen.push(rows));
        for (const text of writes) {
          parseNow(terminal, text);
          const { active } = terminal.buffer;
          seen.push(active.getLine(active.baseY + active.cursorY)?.translateToString(true));
          seen.push(core._inputHandler._parser.precedingJoinState);
        }
        seen.push(inspect({ terminal, core, colors: {} } as any));
        prints[side]! += print.mock.calls.length;
        terminal.dispose();
        return seen;
      });
      expect(quick).toEqual(plain);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 500 });
  expect(prints[0]).toBeLessThan(0.9 * prints[1]!);
});
