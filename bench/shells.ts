// What each idle shell costs in memory, from 20 to 200, and the processor time of the whole app with 200. Linux only.
import { setTimeout as sleep } from 'node:timers/promises';
import { screenShows } from '../test/support/wait.ts';
import { memoryBytes, processorMs } from './measure.ts';
import { withTandem } from './tandem.ts';

const [FEW, MANY] = [20, 200];
/** V8 compacts each process's heap once, up to 40 s after it goes quiet. That is the end of starting, not idling. */
const SETTLE_MS = 45_000;
const MEASURE_MS = 20_000;
const TARGETS = { megabytes: 2, share: 0.01 };
/** Of them, this many are on screen. */
const SHOWN = 10;

export function shells(): Promise<boolean> {
  return withTandem('desktop', async ({ owner, pid }) => {
    await owner.post('app/welcome', { show: false });
    const panes: string[] = [(await owner.post('panes', { view: 'term', focus: true })).block_id];
    const idleWith = async (count: number) => {
      while ((await owner.get('panes')).panes.length < count) {
        const index = panes.length - 1;
        const beside = {
          from: panes[Math.floor(index / 2)],
          edge: index === 0 || index > 2 ? 'right' : 'bottom',
        };
        panes.push(
          (await owner.post('panes', { view: 'term', ...(panes.length < SHOWN && beside) })).block_id,
        );
        await screenShows(owner, panes.at(-1)!, '$');
      }
      await sleep(SETTLE_MS);
      const megabytes = memoryBytes(pid) / 1e6;
      const share = (await processorMs(pid, () => sleep(MEASURE_MS))) / MEASURE_MS;
      console.log(
        `${count} shells: ${megabytes.toFixed(0)} MB, ${(share * 100).toFixed(2)}% of one core (target: under 1%)`,
      );
      return { megabytes, share };
    };
    const [few, many] = [await idleWith(FEW), await idleWith(MANY)];
    const each = (many.megabytes - few.megabytes) / (MANY - FEW);
    console.log(`Each adds ${each.toFixed(2)} MB, its bash included (target: ${TARGETS.megabytes} MB)`);
    return each <= TARGETS.megabytes && Math.max(few.share, many.share) < TARGETS.share;
  });
}
