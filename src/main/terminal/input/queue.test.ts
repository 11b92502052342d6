import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { InputQueue } from './queue';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('bytes keep their order however the reader takes them', async () => {
  await fc.assert(
    fc.property(fc.array(fc.uint8Array()), fc.array(fc.nat(8)), (writes, room) => {
      const received: number[] = [];
      const limits = [...room];
      const queue = new InputQueue((bytes) => {
        const taken = bytes.subarray(0, limits.pop());
        received.push(...taken);
        return taken.length;
      });
      for (const bytes of writes) {
        queue.write(Buffer.from(bytes));
        vi.advanceTimersByTime(bytes.length % 3);
      }
      vi.runAllTimers();
      expect(received).toEqual(writes.flatMap((bytes) => [...bytes]));
    }),
  );
});

test('a process that is not reading is offered input rarely, and never after the close', () => {
  const sink = vi.fn(() => 0);
  const queue = new InputQueue(sink);
  for (let key = 0; key < 1000; key++) queue.write(Buffer.from('x'));
  vi.advanceTimersByTime(1000);
  expect(sink.mock.calls.length).toBeLessThan(40);
  queue.close();
  expect(queue.write(Buffer.from('x'))).toBe(false);
  expect(vi.getTimerCount()).toBe(0);
});
