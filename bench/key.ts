// From a key to its echo in the display's pixels: the desktop window, with a shell behind it, against an xterm.js page
// in the same Electron that has no shell and writes each key straight back. Each has a display of its own.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { until } from '../test/support/wait.ts';
import { median, percentile } from './measure.ts';
import { colouredPrompt, type Pixels, withPixels } from './pixels.ts';
import { ROOT, withElectron, withHome, writeApp } from './tandem.ts';
import { DEBUGGING, withPageOf, withWindow } from './window.ts';

const TARGET = 1.3;
const KEYS = 300;
const WARM_UP_KEYS = 40;
const PATIENCE_MS = 10_000;
const COLOUR = [250, 3, 100];
const XTERM = join(ROOT, 'node_modules/@xterm/xterm');

const EMPTY_APP = {
  'index.js': `const { app, BrowserWindow, Menu } = require('electron');
Menu.setApplicationMenu(null);
app.setPath('userData', __dirname);
app.whenReady().then(() => new BrowserWindow({ width: 1200, height: 780 }).loadFile('index.html'));`,
  'index.html': String.raw`<link rel="stylesheet" href="${XTERM}/css/xterm.css"><body></body>
<script src="${XTERM}/lib/xterm.js"></script>
<script>
  const terminal = new Terminal({ rows: 40, cols: 120, fontSize: 13 });
  terminal.open(document.body);
  terminal.onData((key) => terminal.write(key === '\x7f' ? '\b\x1b[K' : key));
  terminal.write('\x1b[48;2;${COLOUR.join(';')}m    \x1b[m$ ');
  terminal.focus();
</script>`,
};

const LETTER = { key: 'q', text: 'q', windowsVirtualKeyCode: 81 };
const BACKSPACE = { key: 'Backspace', windowsVirtualKeyCode: 8 };

/** Gives a function that presses a key, and times the first change in a row of pixels through the prompt. */
async function typist(page: Page, pixels: Pixels) {
  const y = await until(
    () => pixels.rowWith(COLOUR),
    (found) => found !== undefined,
  );
  const session = await page.context().newCDPSession(page);
  return async (key: typeof BACKSPACE) => {
    // At random, so that keys fall anywhere in a frame.
    await sleep(40 + Math.random() * 33.3);
    const before = pixels.row(y!);
    const start = performance.now();
    const pressed = session.send('Input.dispatchKeyEvent', { type: 'keyDown', ...key });
    while (pixels.row(y!).equals(before)) {
      if (performance.now() - start > PATIENCE_MS) throw new Error('A key was not echoed.');
      await sleep(1);
    }
    const took = performance.now() - start;
    await pressed;
    await session.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key });
    return took;
  };
}

async function compare(...typists: Awaited<ReturnType<typeof typist>>[]): Promise<boolean> {
  const times = typists.map((): number[] => []);
  for (let count = 0; count < WARM_UP_KEYS + KEYS; count++)
    for (const [index, press] of typists.entries())
      times[index]!.push(await press(count % 2 ? BACKSPACE : LETTER));
  const [ours = [], theirs = []] = times.map((all) => all.slice(WARM_UP_KEYS));
  const describe = (all: number[]) => `${median(all).toFixed(1)} ms (p95 ${percentile(all, 95).toFixed(1)})`;
  const ratio = median(ours) / median(theirs);
  console.log(
    `Key to pixel: Tandem ${describe(ours)}, empty page ${describe(theirs)}; ${ratio.toFixed(2)}× (target: ${TARGET}×)`,
  );
  return ratio <= TARGET;
}

function withEmptyPage<T>(use: (page: Page) => Promise<T>): Promise<T> {
  return withHome((env) => {
    const app = writeApp(env, EMPTY_APP);
    return withElectron([DEBUGGING, app], env, () => withPageOf(app, use));
  });
}

export function key(): Promise<boolean> {
  return withPixels((emptyPixels) =>
    withEmptyPage((empty) =>
      withPixels((pixels) =>
        withWindow(
          async ({ owner }, page) => {
            await owner.post('app/welcome', { show: false });
            await page.locator('.xterm').click();
            return compare(await typist(page, pixels), await typist(empty, emptyPixels));
          },
          { env: { BENCH_PROMPT: colouredPrompt(COLOUR) } },
        ),
      ),
    ),
  );
}
