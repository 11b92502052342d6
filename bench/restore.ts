// The processor time of the desktop app's start with many panes, or with full logs, against a start with ten panes.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../test/support/wait.ts';
import { overflowLog, SCREENFULS, storePanes } from './filled.ts';
import { interleaved, processorMsSoFar } from './measure.ts';
import { colouredPrompt, type Pixels, withPixels } from './pixels.ts';
import { type Env, reach, ROOT, withElectron, withHome } from './tandem.ts';

const TARGET = 1.5;
/** A start has ended once the app has used under `QUIET_SHARE` of a core for this long. */
const QUIET_MS = 2000;
const QUIET_SHARE = 0.05;

async function measure(pixels: Pixels, ten: Env, many: Env, full: Env): Promise<boolean> {
  await storePanes(ten, 10, SCREENFULS);
  await storePanes(many, 200, SCREENFULS);
  await storePanes(full, 40, overflowLog(full));
  let starts = 0;
  const cost = (env: Env) => () => {
    const colour = [250, 3, 100 + ++starts];
    return withElectron([ROOT], { ...env, BENCH_PROMPT: colouredPrompt(colour) }, async ({ pid }) => {
      await until(
        () => pixels.rowWith(colour),
        (y) => y !== undefined,
      );
      // Scripts and agents call the API soon after a start, and a listing is the commonest call.
      await (await reach(env)).owner.get('panes');
      for (;;) {
        const before = processorMsSoFar(pid!);
        await sleep(QUIET_MS);
        const used = processorMsSoFar(pid!);
        if (used - before < QUIET_SHARE * QUIET_MS) return used;
      }
    });
  };
  const { few, ...others } = await interleaved({
    few: cost(ten),
    '200 panes': cost(many),
    '40 full logs': cost(full),
  });
  for (const [name, ms] of Object.entries(others))
    console.log(
      `${name}: ${ms} ms, against ${few} for ten panes; ${(ms / few).toFixed(2)}× (target: ${TARGET}×)`,
    );
  return Math.max(...Object.values(others)) / few <= TARGET;
}

export const restore = (): Promise<boolean> =>
  withPixels((pixels) => withHome((a) => withHome((b) => withHome((c) => measure(pixels, a, b, c)))));
