// From starting the process until a prompt is on the display, and the memory then, against an empty Electron window.
// Each start has a colour of its own, which is looked for in the display's pixels.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../test/support/wait.ts';
import { SCREENFULS, storePanes } from './filled.ts';
import { figures, interleaved, median, memoryBytes, processorMsSoFar } from './measure.ts';
import { colouredPrompt, type Pixels, withPixels } from './pixels.ts';
import { type Env, ROOT, withElectron, withHome, writeApp } from './tandem.ts';

const ROUNDS = 7;
const TARGETS = { time: 1.6, memory: 1.25 };
/** Before memory and processor time are read. */
const SETTLE_MS = 3000;

const EMPTY_APP = `const { app, BrowserWindow } = require('electron');
app.whenReady().then(() => new BrowserWindow({ width: 1200, height: 780 })
  .loadURL('data:text/html,<body style="background:rgb(' + process.env.BENCH_COLOUR + ')">'));`;

async function measure(pixels: Pixels, empty: Env, one: Env): Promise<boolean> {
  await storePanes(one, 1, SCREENFULS);
  let starts = 0;
  const settled = new Map([empty, one].map((env) => [env, [] as { MB: number; ms: number }[]]));
  const time = (app: string, env: Env) => () => {
    const colour = [250, 3, 100 + ++starts];
    const own = { BENCH_COLOUR: colour.join(), BENCH_PROMPT: colouredPrompt(colour) };
    const begun = performance.now();
    return withElectron([app], { ...env, ...own }, async ({ pid }) => {
      await until(
        () => pixels.rowWith(colour),
        (y) => y !== undefined,
      );
      const took = performance.now() - begun;
      await sleep(SETTLE_MS);
      settled.get(env)!.push({ MB: memoryBytes(pid!) / 1e6, ms: processorMsSoFar(pid!) });
      return took;
    });
  };
  const found = await interleaved(
    { Tandem: time(ROOT, one), empty: time(writeApp(empty, { 'index.js': EMPTY_APP }), empty) },
    ROUNDS,
  );
  const report = (name: string, unit: string, both: typeof found, target?: number) => {
    const ratio = both.Tandem / both.empty;
    console.log(
      `${name}: ${figures(both, unit)}; ${ratio.toFixed(2)}×${target ? ` (target: ${target}×)` : ''}`,
    );
    return ratio <= (target ?? Infinity);
  };
  const medians = (unit: 'MB' | 'ms') => {
    const of = (env: Env) => median(settled.get(env)!.map((sample) => sample[unit]));
    return { Tandem: of(one), empty: of(empty) };
  };
  return [
    report('Start to first prompt', 'ms', found, TARGETS.time),
    report('Processor time of a start', 'ms', medians('ms')),
    report('Memory with one pane, by PSS', 'MB', medians('MB'), TARGETS.memory),
  ].every(Boolean);
}

export const start = (): Promise<boolean> =>
  withPixels((pixels) => withHome((empty) => withHome((one) => measure(pixels, empty, one))));
