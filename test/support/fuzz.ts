// How long the fuzz tests run, and from which seed. `scripts/fuzz.js` sets both; `npm test` leaves them alone.
import * as fc from 'fast-check';

const { TANDEM_FUZZ_TIMES, TANDEM_FUZZ_SEED = '1' } = process.env;
const TIMES = Number(TANDEM_FUZZ_TIMES ?? 1);

/** For tests that keep state between cases. A longer run has more rounds, each with a fresh instance. */
export const SEEDS = Array.from(
  { length: TIMES },
  (_, round) => Number(TANDEM_FUZZ_SEED) + round * 1_000_003,
);

/** Says what was tried, in a run of `scripts/fuzz.js`. */
export function tell(text: string): void {
  if (TANDEM_FUZZ_TIMES) process.stdout.write(`fuzz: ${text}\n`);
}

/** For a property that keeps no state between cases. */
export async function fuzz<Case>(name: string, cases: number, property: fc.Property<Case>): Promise<void> {
  await fc.assert(property, { seed: SEEDS[0], numRuns: cases * TIMES });
  tell(`${cases * TIMES} cases of ${name}`);
}
