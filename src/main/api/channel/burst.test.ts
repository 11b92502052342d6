import { expect, test } from 'vitest';
import { Burst, BURST_GAP_MS } from './burst';

test('a burst lasts until a pause after its last dropped key, or until it is ended', () => {
  let now = 0;
  const burst = new Burst(() => now);
  expect(burst.dropping).toBe(false);
  for (let key = 0; key < 3; key++) {
    burst.drop();
    now += BURST_GAP_MS - 1;
    expect(burst.dropping).toBe(true);
  }
  now++;
  expect(burst.dropping).toBe(false);
  burst.drop();
  burst.end();
  expect(burst.dropping).toBe(false);
});
