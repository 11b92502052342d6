// What a title costs: the bytes that a page is sent for one, and the desktop app's processor time while five spin.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { Client } from '../test/support/client.ts';
import { until } from '../test/support/wait.ts';
import { figures, median } from './measure.ts';
import { withTandem } from './tandem.ts';
import { withWindow } from './window.ts';

const [FEW, MANY] = [20, 400];
const TARGETS = { growth: 2, percent: 10 };
const SPINNERS = 5;
/** Long enough for the compiler to finish with the code that a title runs. */
const WARM_UP_MS = 15_000;
const MEASURE_MS = 20_000;

/** Each line that is typed becomes the title. */
const RETITLE = `stty -echo; while read -r line; do printf '\\e]0;%s\\a' "$line"; done`;
/** Ten frames a second, as Codex draws its spinner. `read` waits without starting a process. */
const SPIN = `while :; do for frame in ⠋ ⠙ ⠹ ⠸ ⠼ ⠴ ⠦ ⠧ ⠇ ⠏; do printf '\\e]0;%s %s\\a' $frame "$0"; read -rt 0.1; done; done`;

async function openPane(owner: Client, command: string[], fields = {}): Promise<string> {
  return (await owner.post('panes', { view: 'term', command, ...fields })).block_id;
}

/** Adds idle terminals, each in a tab of its own. */
async function fillTo(owner: Client, count: number): Promise<void> {
  for (let open = (await owner.get('panes')).panes.length; open < count; open++)
    await openPane(owner, ['cat']);
}

async function bytesForATitle(owner: Client, pane: string): Promise<number> {
  const stream = await owner.open('GET', `channel/${randomBytes(12).toString('hex')}`);
  let text = '';
  stream.setEncoding('utf8').on('data', (chunk) => (text += chunk));
  const sizes: number[] = [];
  for (let round = 0; round < 9; round++) {
    await sleep(300);
    text = '';
    const title = `Title ${randomBytes(4).toString('hex')}`;
    await owner.post(`shells/${pane}/keys`, { text: `${title}\r` });
    await until(() => text.includes(title) && text.endsWith('\n\n'), Boolean);
    sizes.push(Buffer.byteLength(text));
  }
  stream.destroy();
  return median(sizes);
}

function bytesSent(): Promise<boolean> {
  return withTandem('serve', async ({ owner }) => {
    const pane = await openPane(owner, ['bash', '-c', RETITLE]);
    await fillTo(owner, FEW);
    const few = await bytesForATitle(owner, pane);
    await fillTo(owner, MANY);
    const many = await bytesForATitle(owner, pane);
    console.log(
      `One title: ${few} bytes with ${FEW} panes, ${many} with ${MANY}; ${(many / few).toFixed(2)}× (target: within ${TARGETS.growth}×)`,
    );
    return many / few <= TARGETS.growth;
  });
}

/** Throws unless every spinner is on screen and moving, since a window that draws nothing would cost nothing. */
async function checkSpinning(page: Page): Promise<void> {
  const shown = () => page.locator('.pane-title:visible').allTextContents();
  const first = await until(
    shown,
    (all) => all.filter((title) => title.includes('agent')).length === SPINNERS,
  );
  for (const title of first) await until(shown, (all) => !all.includes(title));
}

/** The processor time so far of each kind of the app's processes, in ms. The services run in the one called `browser`. */
async function processorMs(page: Page): Promise<Record<string, number>> {
  const session = await page.context().browser()!.newBrowserCDPSession();
  const times: Record<string, number> = {};
  for (const { type, cpuTime } of (await session.send('SystemInfo.getProcessInfo')).processInfo)
    times[type] = (times[type] ?? 0) + cpuTime * 1000;
  await session.detach();
  return times;
}

function processorTime(): Promise<boolean> {
  return withWindow(async ({ owner }, page) => {
    await owner.post('app/welcome', { show: false });
    const spinners: string[] = [];
    for (let index = 0; index < SPINNERS; index++) {
      const beside = { from: spinners[Math.max(0, index - 3)], edge: index < 3 ? 'right' : 'bottom' };
      const place = index === 0 ? { focus: true } : beside;
      spinners.push(await openPane(owner, ['bash', '-c', SPIN, `agent ${index}`], place));
    }
    let met = true;
    for (const count of [FEW, MANY]) {
      await fillTo(owner, count);
      await checkSpinning(page);
      await sleep(WARM_UP_MS);
      const before = await processorMs(page);
      await sleep(MEASURE_MS);
      const percents = await processorMs(page);
      for (const [kind, ms] of Object.entries(percents))
        percents[kind] = (100 * (ms - (before[kind] ?? 0))) / MEASURE_MS;
      const total = Object.values(percents).reduce((sum, percent) => sum + percent);
      console.log(
        `${SPINNERS} spinning among ${count} panes: ${total.toFixed(1)}% of a core (target: under ${TARGETS.percent}%); ${figures(percents, '%')}`,
      );
      met &&= total < TARGETS.percent;
    }
    return met;
  });
}

export async function titles(): Promise<boolean> {
  return [await bytesSent(), await processorTime()].every(Boolean);
}
