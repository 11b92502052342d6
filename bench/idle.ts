// The processor time of the whole app, shells included, with ten panes on screen and nothing happening. Linux only.
import { setTimeout as sleep } from 'node:timers/promises';
import { screenShows, until } from '../src/main/testing/wait.ts';
import { processorMs } from './measure.ts';
import { withTandem } from './tandem.ts';

const PANES = 10;
/** V8 compacts each process's heap once, up to 40 s after it goes quiet. That is the end of starting, not idling. */
const SETTLE_MS = 45_000;
const MEASURE_MS = 30_000;
const TARGET = 0.01;

export function idle(): Promise<boolean> {
  return withTandem('desktop', async ({ owner, pid }) => {
    await owner.post('app/welcome', { show: false });
    const panes: string[] = [(await owner.get('panes')).panes[0].block_id];
    for (let index = 0; panes.length < PANES; index++) {
      const edge = index === 0 || index > 2 ? 'right' : 'bottom';
      panes.push(
        (await owner.post('panes', { view: 'term', from: panes[Math.floor(index / 2)], edge })).block_id,
      );
    }
    for (const pane of panes) {
      await screenShows(owner, pane, '$');
      // A view has set its size, so the window really is drawing it.
      await until(
        () => owner.get(`shells/${pane}/screen`),
        ({ rows, cols }) => rows !== 24 || cols !== 80,
      );
    }
    await sleep(SETTLE_MS);

    const share = (await processorMs(pid, () => sleep(MEASURE_MS))) / MEASURE_MS;
    console.log(
      `${PANES} panes, idle for ${MEASURE_MS / 1000} s: ${(share * 100).toFixed(2)}% of one core (target: under 1%)`,
    );
    return share < TARGET;
  });
}
