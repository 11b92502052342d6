// Another machine's state, changed by patches that put odd values anywhere in it.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ZodError } from 'zod';
import { State } from '@main/machines/tandems/contract';
import { Mirror } from '@main/machines/tandems/mirror';
import type { Patch } from '@shared/patch';
import { fuzz } from '../support/fuzz';
import { startTandem } from '../support/tandem';
import { misfit, prose } from './values';

const pathsIn = (value: unknown): string[][] => [
  [],
  ...Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, part]) =>
    pathsIn(part).map((path) => [key, ...path]),
  ),
];

test('a patch is refused and changes nothing, or leaves a state that keeps the contract', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent' });
  await tandem.openPane({ view: 'agent', from: pane, edge: 'right' });
  await tandem.owner.post(`panes/${pane}/status`, { status: 'needs_input', message: 'May it?' });
  const state = JSON.parse(JSON.stringify(tandem.services.state()));
  const patches = fc
    .tuple(
      fc.constantFrom(...pathsIn(state)),
      fc.constantFrom([], [], [], ['__proto__'], ['constructor', 'prototype'], ['length'], ['7']),
      fc.oneof(fc.tuple(fc.oneof(prose, misfit)), misfit, prose),
    )
    .map(([path, more, leaf]) => [...path, ...more].reduceRight((inner, key) => ({ [key]: inner }), leaf));
  const counts = { taken: 0, refused: 0 };

  const property = fc.property(fc.noBias(patches), (patch) => {
    const errors: unknown[] = [];
    const mirror = new Mirror((error) => errors.push(error));
    mirror.watchers.add({});
    mirror.take([state]);
    const before = mirror.state;
    try {
      mirror.take(JSON.parse(JSON.stringify(patch)) as Patch);
    } catch (error) {
      errors.push(error);
    }
    counts[errors.length > 0 ? 'refused' : 'taken']++;
    if (errors.length > 0) expect(mirror.state).toBe(before);
    else expect(State.safeParse(mirror.state).error).toBeUndefined();
    // Only these are worded for the person as something that Tandem cannot use.
    for (const error of errors)
      expect([ZodError, TypeError, RangeError].some((kind) => error instanceof kind)).toBe(true);
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
  await fuzz("patches of a machine's state", 300, property);
  expect(Math.min(counts.taken, counts.refused)).toBeGreaterThan(10);
});
