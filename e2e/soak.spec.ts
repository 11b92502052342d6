import { Ledger } from '../soak/ledger';
import { soak } from '../soak/soak';
import { ELECTRON } from './support/app';
import { expect, test } from './support/fixtures';

test('the rules hold through a seeded slice of the soak, and nothing is left over', async () => {
  const ledger = new Ledger();
  const say = (description: string) => test.info().annotations.push({ type: 'soak', description });
  await soak({ electron: ELECTRON, seed: 'slice', minutes: 0, ledger, say });
  // The acts that check these are too slow for the slice.
  expect(ledger.uncheckedRules).toEqual(['Work is never lost', 'A machine comes back', 'A key arrives once']);
});
