// How long a quiet pane waits for its echo while something costly happens beside it; then the same for the window's
// page, and what it and the services hold over an hour's worth of redrawn links.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { Inspector } from '../soak/inspector.ts';
import { until } from '../test/support/wait.ts';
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
/** What the heaps may grow by in that hour, whose output is 2 MB. */
const LEVEL_MB = 5;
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

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** What the services and the page hold after a collection, buffers included. */
async function heldMegabytes(inspectorPort: number): Promise<number> {
  const [target] = await (await fetch(`http://127.0.0.1:${inspectorPort}/json/list`)).json();
  const inspector = await Inspector.open(target.webSocketDebuggerUrl);
  try {
    return ((await inspector.mainHeapBytes()) + (await inspector.pageUsage()).heapBytes) / 1e6;
  } finally {
    inspector.close();
  }
}

async function inWindow(): Promise<boolean> {
  const port = await freePort();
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
    const held: number[] = [];
    const each = HOUR_OF_REDRAWS / BATCHES;
    for (let batch = 0; batch <= BATCHES; batch++) {
      await drawn(fileOf('status', redrawnLinks(each, batch * each)));
      if (batch % (BATCHES / 4) === 0) held.push(await heldMegabytes(port));
    }
    const listed = held.map((size) => size.toFixed(1)).join(', ');
    console.log(`Memory at each quarter of 36,000 redrawn links: ${listed} MB (target: within ${LEVEL_MB})`);

    await report('scroll those links away', () => drawn('seq 6000'));
    await report('print 100 KB of resets', () => drawn(fileOf('resets', COSTLY[0]!)));

    await drawn(printLines(100_000));
    await sleep(8000);
    const columns = async () => (await tandem.owner.get(`shells/${id}/screen`)).cols;
    const before = await columns();
    await report('resize 100,000 lines', async () => {
      await page.evaluate(() => (document.querySelector<HTMLElement>('.stage')!.style.marginRight = '10px'));
      await until(columns, (now) => now !== before);
      await sleep(1000);
      await drawn(':');
    });
    return held.at(-1)! - held[0]! <= LEVEL_MB && Math.max(...freezes) < TARGET_MS;
  };
  return withWindow(measure, { settings: LONG_SCROLLBACK, flags: [`--inspect=127.0.0.1:${port}`] });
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
