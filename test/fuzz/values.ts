// Awkward values that can do no harm wherever they end up.
import * as fc from 'fast-check';

/** Nothing here can leave a folder, start an option or make a shell run something. */
const LETTERS = [...'aZ7 _é漢%"\'*([{?:'.split(''), '👍🏽', '\u202e', '\ud800', '\0', '\t', '\x1b[1m', ' OR '];

/** For what is only stored, shown or searched for. */
export const prose = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom('notes', 'Two words') },
  { weight: 4, arbitrary: fc.string({ unit: fc.constantFrom(...LETTERS), maxLength: 12 }) },
  {
    weight: 1,
    arbitrary: fc.constantFrom('', '__proto__', 'constructor', 'toString', 'é'.repeat(200), 'x'.repeat(5000)),
  },
);

/** Anything but text. */
export const misfit = fc.constantFrom<unknown>(null, true, -1, 0.5, 1e308, [], {}, [null], [[]], {
  toString: 1,
});

/** Mostly one of `usual`, so that a case gets past the first check. */
export const mostly = (
  usual: readonly unknown[],
  odd: fc.Arbitrary<unknown> = prose,
): fc.Arbitrary<unknown> =>
  fc.noBias(fc.oneof({ weight: 7, arbitrary: fc.constantFrom(...usual) }, { weight: 1, arbitrary: odd }));
