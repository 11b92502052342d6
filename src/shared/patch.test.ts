import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPatch, diff } from './patch';

/** Few keys and values, so that two of them have much in common. */
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, false, 0, 1, '', 'a'),
    fc.array(tie('value'), { maxLength: 12 }),
    fc.dictionary(fc.constantFrom('a', 'b', '0', 'length', 'constructor', '__proto__'), tie('value')),
  ),
}));
const overTheWire = (sent: unknown) => sent && JSON.parse(JSON.stringify(sent));

test('a patch turns one value into the other, and leaves the first alone', async () => {
  await fc.assert(
    fc.property(value, value, (before, after) => {
      const text = JSON.stringify(before);
      const patched = applyPatch(before, overTheWire(diff(before, after)));
      expect(sorted(patched)).toBe(sorted(after));
      expect(JSON.stringify(before)).toBe(text);
    }),
    { seed: 17, numRuns: 500 },
  );
});

/** As JSON with sorted keys, since `toEqual` is confused by a key named `constructor`. */
function sorted(json: unknown): string {
  return JSON.stringify(json, (_key, part) =>
    part && typeof part === 'object' && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).toSorted(([a], [b]) => a.localeCompare(b)))
      : part,
  );
}

test('a patch names only what differs, and the rest keeps its objects', () => {
  const before = { panes: { a: { title: 'one', jobs: [1] }, b: { title: 'two' } }, tabs: [{ id: 1 }] };
  const after = structuredClone(before);
  expect(diff(before, after)).toBeUndefined();
  after.panes.a.title = 'three';
  expect(diff(before, after)).toEqual({ panes: { a: { title: ['three'] } } });
  const patched = applyPatch(before, diff(before, after));
  expect(patched.panes.a.jobs).toBe(before.panes.a.jobs);
  expect(patched.panes.b).toBe(before.panes.b);
  expect(patched.tabs).toBe(before.tabs);
});
