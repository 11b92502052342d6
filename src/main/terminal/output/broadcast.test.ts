import { expect, onTestFinished, test, vi } from 'vitest';
import type { FeedEvent } from '@shared/feed';
import { KIB, MIB } from '@shared/limits';
import { startTandem } from '@test/support/tandem';

test('viewers share each read and snapshot, wait after a large round, and one that stalls rejoins', async () => {
  const tandem = await startTandem();
  const { output } = tandem.shell(await tandem.openPane({ command: ['cat'] }));
  vi.useFakeTimers({
    toFake: ['performance', 'setTimeout', 'clearTimeout', 'setImmediate', 'clearImmediate'],
  });
  onTestFinished(() => void vi.useRealTimers());
  const viewers = Array.from({ length: 50 }, () => {
    const events: FeedEvent[] = [];
    const sink = { ready: true, send: (event: FeedEvent) => events.push(event), end: () => undefined };
    return { events, sink, feed: output.openFeed(sink, { broadcast: true }) };
  });
  const [stalled, ...live] = viewers;
  /** What the live viewers were sent in this time, which must be the same for each, down to the buffers. */
  const after = (ms: number) => {
    vi.advanceTimersByTime(ms);
    const sent = live.map(({ events }) => events.splice(0));
    const buffers = new Set(sent.flat().flatMap((event) => ('data' in event ? [event.data] : [])));
    expect(buffers.size).toBe(sent[0]!.filter((event) => 'data' in event).length);
    expect(new Set(sent.map((events) => events.length)).size).toBe(1);
    return sent[0]!.map(({ type }) => type);
  };
  const print = (bytes: number) => output.write(Buffer.alloc(bytes, '\r'));
  expect(after(100)).toEqual(['snapshot']);
  print(1);
  expect(after(1)).toEqual(['append']);

  stalled!.sink.ready = false;
  stalled!.events.length = 0;
  print(320 * KIB);
  expect(after(10)).toEqual(['append']);
  print(2 * MIB);
  expect(after(900)).toEqual([]);
  expect(after(110)).toEqual(['reset', 'snapshot']);
  // Not far behind, but too much to send to so many.
  print(512 * KIB);
  expect(after(100)).toEqual(['snapshot']);

  expect(stalled!.events).toEqual([]);
  stalled!.sink.ready = true;
  stalled!.feed.pump();
  expect(after(100)).toEqual([]);
  expect(stalled!.events).toMatchObject([{ reason: 'behind' }, { type: 'snapshot', offset: output.log.end }]);
});
