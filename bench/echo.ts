// Key to drawn echo in a browser: against ttyd, and with a flood in the pane beside it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { screenShows } from '../test/support/wait.ts';
import { keyToDrawn, withViews } from './browser.ts';
import { writeLoad } from './loads.ts';
import { median, percentile } from './measure.ts';

const ROUNDS = 5;
const KEYS = 60;
const FLOOD_TARGET = 3;

async function echoTimes(page: Page): Promise<number[]> {
  const times = [];
  for (let key = 0; key < KEYS; key++) {
    // At random, so that keys fall anywhere in a frame.
    await sleep(40 + Math.random() * 34);
    times.push(await (key % 2 ? keyToDrawn(page, 'Backspace', '^[^q]*$') : keyToDrawn(page, 'q', 'q')));
  }
  return times;
}

const describe = (times: number[]) =>
  `median ${median(times).toFixed(1)} ms, p99 ${percentile(times, 99).toFixed(1)} ms`;

export function echo(): Promise<boolean> {
  return withViews(async ({ running: { owner, env }, pane, Tandem, ttyd }) => {
    const { block_id: other } = await owner.post('panes', { view: 'term', from: pane, edge: 'bottom' });
    const { path } = writeLoad(env.HOME!, 'coloured');
    const type = (text: string) => owner.post(`shells/${other}/keys`, { text });
    const times = { idle: [] as number[], ttyd: [] as number[], flooded: [] as number[] };
    await echoTimes(Tandem);
    await echoTimes(ttyd);
    for (let round = 0; round < ROUNDS; round++) {
      times.idle.push(...(await echoTimes(Tandem)));
      times.ttyd.push(...(await echoTimes(ttyd)));
      await type(`while cat ${path}; do :; done\r`);
      await sleep(500);
      times.flooded.push(...(await echoTimes(Tandem)));
      await type('\x03');
      await screenShows(owner, other, /\$$/);
      await sleep(1000);
    }
    const [idle, flooded] = [
      median(times.idle) / median(times.ttyd),
      percentile(times.flooded, 99) / percentile(times.idle, 99),
    ];
    console.log(
      `Tandem: ${describe(times.idle)}. ttyd: ${describe(times.ttyd)}. ${idle.toFixed(2)}× ttyd's median (target: 1×)`,
    );
    console.log(
      `Beside a flood: ${describe(times.flooded)}; ${flooded.toFixed(2)}× the idle p99 (target: ${FLOOD_TARGET}×)`,
    );
    return idle <= 1 && flooded <= FLOOD_TARGET;
  });
}
