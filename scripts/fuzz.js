// `npm run fuzz -- [--times N] [--seed S]`: the fuzz tests of `npm test`, N times longer or from another seed.
import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { main, root, run, SetupError } from './processes.js';

const TESTS = [
  'test/fuzz/',
  'src/main/machines/durable/parsers.test.ts',
  'src/main/terminal/screen/framer.test.ts',
  'src/shared/connection.test.ts',
];
const USAGE = 'Usage: npm run fuzz -- [--times N] [--seed S], both whole numbers from 1.';

function readOptions() {
  try {
    return parseArgs({
      options: {
        times: { type: 'string', default: '10' },
        seed: { type: 'string', default: String(randomInt(1, 1_000_000)) },
      },
    }).values;
  } catch {
    throw new SetupError(USAGE);
  }
}

await main(() => {
  const { times, seed } = readOptions();
  if (![times, seed].every((text) => /^[1-9]\d{0,8}$/.test(text))) throw new SetupError(USAGE);
  const env = { ...process.env, TANDEM_FUZZ_TIMES: times, TANDEM_FUZZ_SEED: seed };
  const timeout = `--testTimeout=${Math.min(90 + 5 * Number(times), 86_400) * 1000}`;
  const passed = run(process.execPath, [join(root, 'scripts/test.js'), 'unit', timeout, ...TESTS], { env });
  console.log(`To repeat this run: npm run fuzz -- --times ${times} --seed ${seed}`);
  process.exitCode = passed ? 0 : 1;
});
