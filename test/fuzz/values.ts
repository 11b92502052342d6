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

/** Any part may be left out or replaced, and the values at the ends most often. */
export function damaged(value: unknown, field = ''): fc.Arbitrary<unknown> {
  const oddNumber = fc.constantFrom(0, -1, 0.5, Number.MAX_SAFE_INTEGER, 1e308);
  // The one path that is opened as it is, and not in the pane's folder.
  const sameKind = typeof value === 'number' ? oddNumber : field === 'output_file' ? misfit : prose;
  const odd = fc.oneof(sameKind, sameKind, misfit, fc.constant(undefined));
  const rarely = (weight: number, usual: fc.Arbitrary<unknown>) =>
    fc.oneof({ weight, arbitrary: usual }, { weight: 1, arbitrary: odd });
  if (Array.isArray(value)) return rarely(40, fc.tuple(...value.map((item) => damaged(item))));
  if (typeof value !== 'object' || value === null)
    return rarely(typeof value === 'number' ? 2 : 10, fc.constant(value));
  return rarely(
    40,
    fc.record(Object.fromEntries(Object.entries(value).map(([name, its]) => [name, damaged(its, name)]))),
  );
}

/** The lengths of the pieces in which input arrives, taken in turn. */
export const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

export function cut(length: number, lengths: number[]): [start: number, end: number][] {
  const pieces: [number, number][] = [];
  for (let at = 0; at < length;) pieces.push([at, (at += lengths[pieces.length % lengths.length]!)]);
  return pieces;
}

/** Some of these, joined in any order. */
export const jumble = (pieces: readonly string[], maxLength = 20): fc.Arbitrary<string> =>
  fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });
