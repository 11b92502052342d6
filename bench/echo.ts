// Key to drawn echo in a browser: against ttyd, and with a flood in the pane beside it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { screenShows } from '../test/support/wait.ts';
import { keyToDrawn, withViews } from './browser.ts';
import { writeLoad } from './loads.ts';
import { median, percentile } from './measure.ts';

/** A key waits anywhere from 0 to 17 ms for a frame, so a steady median takes many. */
const KEYS = 600;
const FLOODED_KEYS = 300;
const WARM_UP_KEYS = 60;
const FLOOD_TARGET = 3;

/** The pages take turns key by key, so that whatever else the machine does falls on all of them alike. */
async function echoTimes(pages: Page[], keys: number): Promise<number[][]> {
  const times = pages.map((): number[] => []);
  for (let key = 0; key < keys; key++)
    for (const [index, page] of pages.entries()) {
      // At random, so that keys fall anywhere in a frame.
      await sleep(20 + Math.random() * 33.3);
      times[index]!.push(
        await (key % 2 ? keyToDrawn(page, 'Backspace', '^[^q]*$') : keyToDrawn(page, 'q', 'q')),
      );
    }
  return times;
}

const describe = (times: number[]) =>
  `median ${median(times).toFixed(1)} ms, p99 ${percentile(times, 99).toFixed(1)} ms`;

export function echo(): Promise<boolean> {
  return withViews(async ({ running: { owner, env }, pane, Tandem, ttyd }) => {
    await echoTimes([Tandem, ttyd], WARM_UP_KEYS);
    // Before the flood, which leaves Tandem a log to store for some time afterwards.
    const [ours = [], theirs = []] = await echoTimes([Tandem, ttyd], KEYS);
    const { block_id: other } = await owner.post('panes', { view: 'term', from: pane, edge: 'bottom' });
    const { path } = writeLoad(env.HOME!, 'coloured');
    await screenShows(owner, other, /\$$/);
    await owner.post(`shells/${other}/keys`, { text: `while cat ${path}; do :; done\r` });
    await sleep(500);
    const [beside = []] = await echoTimes([Tandem], FLOODED_KEYS);
    const times = { idle: ours, ttyd: theirs, flooded: beside };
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
