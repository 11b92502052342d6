// The soak's command line. It exits with 1 on any failure, and prints the seed that repeats the same choices.
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { withDisplay } from '../e2e/support/display.ts';
import { Ledger } from './ledger.ts';
import { ACT_NAMES, soak } from './soak.ts';

const { values } = parseArgs({
  options: {
    minutes: { type: 'string', default: '20' },
    acts: { type: 'string' },
    seed: { type: 'string', default: String(randomInt(1e6)) },
  },
});
const [minutes, seed] = [Number(values.minutes), values.seed];
if (!(minutes > 0)) throw new Error(`--minutes must be a number above 0, not "${values.minutes}".`);
const acts = values.acts?.split(',');
if (acts?.some((name) => !ACT_NAMES.includes(name)))
  throw new Error(`--acts takes some of these, with commas between: ${ACT_NAMES.join(', ')}.`);

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => stop.abort(new Error(`Stopped by ${signal}.`)));

const ledger = new Ledger();
console.log(`Soaking for ${minutes} min with seed ${seed}, on Electron ${process.versions.electron}`);
try {
  const options = {
    electron: process.execPath,
    seed,
    minutes,
    acts,
    ledger,
    say: console.log,
    stop: stop.signal,
  };
  await withDisplay(() => soak(options));
  console.log(`\n${ledger.report()}\n\nClean, with seed ${seed}.`);
} catch (error) {
  console.log(`\n${ledger.report()}\n`);
  console.error(error);
  console.error(
    `\nFAILED. To repeat: npm run soak -- --minutes ${minutes} --seed ${seed}${acts ? ` --acts ${values.acts}` : ''}`,
  );
  process.exitCode = 1;
}
