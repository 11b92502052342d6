import { expect, test } from 'vitest';
import { LongCalls } from './long-calls';

const never = new AbortController().signal;

test('a call that outlasts a wait goes on, and gives its answer once', async () => {
  const calls = new LongCalls(never);
  const answer = Promise.withResolvers<string>();
  const id = calls.start(() => answer.promise);
  expect(await calls.wait(id, 0, never)).toContain(`call=${id}`);
  answer.resolve('Done');
  expect(await calls.wait(id, 60_000, never)).toBe('Done');
  await expect(calls.wait(id, 0, never)).rejects.toThrow('There is no call');
});

test('a call ends when its wait is cancelled, or the client has gone', async () => {
  const [closed, cancelled] = [new AbortController(), new AbortController()];
  const calls = new LongCalls(closed.signal);
  const work = (signal: AbortSignal) =>
    new Promise<string>((_, reject) => signal.addEventListener('abort', () => reject(new Error('Ended'))));
  const waits = [
    calls.wait(calls.start(work), 60_000, cancelled.signal),
    calls.wait(calls.start(work), 60_000, never),
  ];
  cancelled.abort();
  await expect(waits[0]).rejects.toThrow('Ended');
  closed.abort();
  await expect(waits[1]).rejects.toThrow('Ended');
});
