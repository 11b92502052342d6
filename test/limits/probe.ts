// The form of a limit's test.
import { RequestError } from '@shared/errors';
import type { Answer } from '../support/client';

/** `true` if all fitted. Otherwise the refusal's status, or `false` where the limit shows in another way. */
export type Outcome = boolean | number;
/** Tries an amount: first the limit itself, and then one more. */
export type Attempt = (amount: number) => Outcome | Promise<Outcome>;
/** By the name of the limit in docs/limits.md. */
export type Probes = Record<string, () => Attempt | Promise<Attempt>>;

export const answered = ({ status }: Answer): Outcome => status < 300 || status;

/** Only a `RequestError`, or an error that matches `expected`, counts as a refusal. */
export async function outcomeOf(act: () => unknown, expected?: RegExp): Promise<Outcome> {
  try {
    await act();
    return true;
  } catch (error) {
    if (expected?.test(String(error))) return false;
    if (error instanceof RequestError) return error.status;
    throw error;
  }
}

/** Adds one at a time until there are `amount`, and then asks `check`, if there is one. */
export function filling(
  add: (index: number) => Outcome | Promise<Outcome>,
  { from = 0, check = (): Outcome | Promise<Outcome> => true } = {},
): Attempt {
  let count = from;
  return async (amount) => {
    while (count < amount) {
      const outcome = await add(count++);
      if (outcome !== true) return outcome;
    }
    return check();
  };
}
