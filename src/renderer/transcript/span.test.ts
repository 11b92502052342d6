import { expect, test } from 'vitest';
import type { Entry } from '@shared/transcript';
import { capped, earlier, later, latest, within } from './span';

const entriesOf = (count: number, text = '') =>
  Array.from({ length: count }, (_, index): Entry => ({ id: 501 + index, kind: 'assistant', text, ms: 0 }));

test('paging up and down again passes every entry, and never draws more than the most', () => {
  const entries = entriesOf(1000);
  const seen = new Set<number>();
  let span = latest(entries);
  for (const move of [earlier, later]) {
    seen.clear();
    for (let step = 0; step < 20; step++) {
      const shown = within(entries, span);
      expect(shown.length).toBeLessThanOrEqual(300);
      for (const { id } of shown) seen.add(id);
      span = move(entries, span, 300);
    }
    expect(seen.size).toBe(1000);
  }
  expect(span).toEqual({ first: 1201 });
});

test('new entries push old ones out only for someone who is following', () => {
  expect(capped(entriesOf(150), { first: 501 }, 'last', 100)).toEqual({ first: 551 });
  expect(capped(entriesOf(150), { first: 501 }, 'first', 100)).toEqual({ first: 501, last: 600 });
});

test('a transcript opens with fewer entries when they are huge, and with the first one to come when empty', () => {
  expect(latest(entriesOf(100, 'x'.repeat(100_000)))).toEqual({ first: 600 });
  expect(latest([])).toEqual({ first: 1 });
});
