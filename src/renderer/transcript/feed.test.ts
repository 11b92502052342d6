import { expect, test } from 'vitest';
import type { Entry } from '@shared/transcript';
import { withLastPage } from './feed';

const page = (first: number, last: number, text: string) => ({
  entries: Array.from({ length: last - first + 1 }, (_, index): Entry => ({
    id: first + index,
    kind: 'assistant',
    text,
    ms: 0,
  })),
  more: first > 1,
});

test('earlier pages outlast a reconnection', () => {
  expect(withLastPage(page(1, 5, 'old'), page(4, 7, 'new'))).toEqual({
    entries: [...page(1, 3, 'old').entries, ...page(4, 7, 'new').entries],
    more: false,
  });
});

test('earlier pages that may have changed, or that leave a gap, are dropped', () => {
  // The last that was known may have grown since.
  for (const first of [6, 9])
    expect(withLastPage(page(1, 5, 'old'), page(first, 12, 'new'))).toEqual(page(first, 12, 'new'));
  const running = page(1, 5, 'old');
  running.entries[1]!.tool = { name: 'Bash', kind: 'command', status: 'running' };
  expect(withLastPage(running, page(4, 7, 'new'))).toEqual(page(4, 7, 'new'));
});
