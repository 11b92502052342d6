// How long a quiet pane waits for its echo while something costly happens beside it; then the same for the window's
// page, and the whole app's memory over an hour's worth of redrawn links. Linux only.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { median, memoryBytes } from './measure.ts';
import { longestWait } from './quiet-pane.ts';
import {
  COSTLY,
  HOUR_OF_REDRAWS,
  LONG_SCROLLBACK,
  openShell,
  printLines,
  redrawnLinks,
  STALL_CASES,
  type StallCase,
} from './stall-cases.ts';
import { type Running, withTandem } from './tandem.ts';
import { withWindow } from './window.ts';

const TARGET_MS = 100;
/** The last quarter may be this much above the first. */
const LEVEL = 1.1;
/** Each is small enough that the view parses it, and is not sent a snapshot in its place. */
const BATCHES = 40;

function inServices({ title, settings = {}, prepare }: StallCase): Promise<boolean> {
  const measure = async (tandem: Running) => {
    const work = await prepare(tandem);
    let failure = '';
    const longest = await longestWait(tandem.owner, () =>
      work().catch((error: unknown) => (failure = `, and it FAILED: ${String(error)}`)),
    );
    console.log(`${title}: ${longest.toFixed(0)} ms${failure}`);
    return longest < TARGET_MS && !failure;
  };
  return withTandem('serve', measure, { settings });
}

/** The longest that the page goes without running a timer, and so without drawing any pane. */
async function longestFreeze(page: Page, work: () => Promise<unknown>): Promise<number> {
  const watch = await page.evaluateHandle(() => {
    const seen = { longest: 0, last: performance.now() };
    setInterval(() => {
      const now = performance.now();
      Object.assign(seen, { longest: Math.max(seen.longest, now - seen.last), last: now });
    }, 4);
    return seen;
  });
  await work();
  return watch.evaluate(({ longest }) => longest);
}

function inWindow(): Promise<boolean> {
  const measure = async (tandem: Running, page: Page) => {
    await tandem.owner.post('app/welcome', { show: false });
    const { id, enter, fileOf } = await openShell(tandem, { focus: true });
    let count = 0;
    const drawn = async (command: string) => {
      await enter(`${command}; echo dra''wn-${++count}.`);
      await page
        .locator(`[data-shell="${id}"] .xterm-rows`)
        .getByText(`drawn-${count}.`)
        .waitFor({ timeout: 0 });
    };
    const freezes: number[] = [];
    const report = async (title: string, work: () => Promise<unknown>) => {
      freezes.push(await longestFreeze(page, work));
      console.log(`In the window, ${title}: ${freezes.at(-1)!.toFixed(0)} ms`);
    };

    await drawn(printLines(5000));
    const memory: number[] = [];
    await report('redraw a link 36,000 times and scroll it away', async () => {
      const each = HOUR_OF_REDRAWS / BATCHES;
      for (let batch = 0; batch < BATCHES; batch++) {
        await drawn(fileOf('status', redrawnLinks(each, batch * each)));
        memory.push(memoryBytes(tandem.pid) / 1e6);
      }
      await drawn('seq 6000');
    });
    const quarters = [0, 1, 2, 3].map((n) =>
      median(memory.slice((n * BATCHES) / 4, ((n + 1) * BATCHES) / 4)),
    );
    const growth = quarters[3]! / quarters[0]!;
    const listed = quarters.map((size) => size.toFixed(0)).join(', ');
    console.log(`Memory in each quarter of that: ${listed} MB; the last is ${growth.toFixed(2)}× the first`);

    await report('print 100 KB of resets', () => drawn(fileOf('resets', COSTLY[0]!)));

    await drawn(printLines(100_000));
    await sleep(8000);
    await report('resize 100,000 lines', async () => {
      await page.evaluate(() => (document.querySelector<HTMLElement>('.stage')!.style.marginRight = '10px'));
      await sleep(1000);
      await drawn(':');
    });
    return growth <= LEVEL && Math.max(...freezes) < TARGET_MS;
  };
  return withWindow(measure, { settings: LONG_SCROLLBACK });
}

/** BENCH_STALLS picks some of the cases, as in `resize,window`. */
export async function stalls(): Promise<boolean> {
  const all = [...Object.keys(STALL_CASES), 'window'];
  const wanted = process.env.BENCH_STALLS?.split(',') ?? all;
  const unknown = wanted.find((name) => !all.includes(name));
  if (unknown) throw new Error(`There is no case "${unknown}". Choose from: ${all.join(', ')}.`);
  console.log(`A quiet pane's longest wait (target: under ${TARGET_MS} ms)`);
  const met: boolean[] = [];
  for (const name of wanted)
    met.push(await (name === 'window' ? inWindow() : inServices(STALL_CASES[name]!)));
  return met.every(Boolean);
}
