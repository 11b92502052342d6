import { expect, onTestFinished, test, vi } from 'vitest';
import { startTandem } from '@test/support/tandem';

test('a device is seen for as long as it watches, though it makes no call', async () => {
  const { devices } = (await startTandem()).services;
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { device_id } = devices.add('Watching', 'view');
  devices.add('Gone', 'view');
  const stop = devices.keepSeen(() => [device_id]);
  vi.advanceTimersByTime(3_600_000);
  stop();
  expect(devices.all.map(({ seen_ms }) => Date.now() - seen_ms < 120_000)).toEqual([true, false]);
  vi.useRealTimers();
});
