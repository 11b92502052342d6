import { expect, onTestFinished, test, vi } from 'vitest';
import { WriteBehind } from './write-behind';

function start() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const write = vi.fn((_waitedMs: number) => true);
  return { write, writer: new WriteBehind(100, write) };
}

test('changes share one write, which later changes do not put off', () => {
  const { write, writer } = start();
  writer.soon();
  vi.advanceTimersByTime(99);
  writer.soon();
  expect(write).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect([write.mock.calls, writer.pending]).toEqual([[[100]], false]);
});

test('a write that fails is tried again until it works', () => {
  const { write, writer } = start();
  write.mockReturnValueOnce(false).mockReturnValueOnce(false);
  expect(writer.now()).toBe(false);
  vi.advanceTimersByTime(1000);
  expect([write.mock.calls.length, writer.pending]).toEqual([3, false]);
});

test('writing now takes the place of the pending write', () => {
  const { write, writer } = start();
  writer.soon();
  expect(writer.now()).toBe(true);
  vi.advanceTimersByTime(1000);
  expect(write).toHaveBeenCalledOnce();
});
