import { onTestFinished, vi } from 'vitest';

/** Stops the clock that leases and bursts read, for the rest of the test. Timers and I/O go on. */
export function stopClock(): { advance: (ms: number) => void } {
  let now = Math.ceil(performance.now());
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => spy.mockRestore());
  return { advance: (ms) => void (now += ms) };
}
