import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { RECORDING_SECONDS } from '@shared/api/voice';
import { Talk, type TalkParts } from './talk';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function start(parts: Partial<TalkParts> = {}) {
  const seen = { open: 0, sent: [] as string[] };
  const talk = new Talk({
    async record() {
      seen.open++;
      const discard = () => seen.open--;
      return { level: () => 0.5, discard, finish: async () => (discard(), new Uint8Array(1)) };
    },
    transcribe: async () => 'hello',
    send: async (text) => seen.sent.push(text),
    ...parts,
  });
  const hold = async (ms: number, end = () => talk.release()) => {
    await talk.press();
    await vi.advanceTimersByTimeAsync(ms);
    end();
    await vi.advanceTimersByTimeAsync(0);
  };
  return { talk, seen, hold, note: () => talk.store.getState().note?.text };
}

test('a tap, a cancelled press and one that ends before the microphone opens all release it, and send nothing', async () => {
  const { talk, seen, hold, note } = start();
  await hold(100);
  expect(note()).toContain('Keep holding');
  await hold(1000, () => talk.cancel());
  const opening = talk.press();
  talk.release();
  await opening;
  expect(seen).toEqual({ open: 0, sent: [] });
  expect(vi.getTimerCount()).toBe(0);
});

test('a key that is never let go sends once, at the limit', async () => {
  const { talk, seen, hold } = start();
  void talk.press();
  await hold(RECORDING_SECONDS * 1000 + 100, () => expect(seen.open).toBe(0));
  talk.release();
  expect(seen).toEqual({ open: 0, sent: ['hello'] });
});

test('messages keep their order, and one that was given up is not sent', async () => {
  const answers: ((text: string) => void)[] = [];
  const { talk, seen, hold } = start({ transcribe: () => new Promise((resolve) => answers.push(resolve)) });
  await hold(1000);
  talk.abandon();
  await hold(1000);
  await hold(1000);
  expect(talk.store.getState().transcribing).toBe(2);
  for (const text of ['unwanted', 'first', 'second']) {
    answers.shift()!(text);
    await vi.advanceTimersByTimeAsync(0);
  }
  expect(seen.sent).toEqual(['first', 'second']);
  expect(talk.store.getState().transcribing).toBe(0);
});

test.each<[Partial<TalkParts>, string]>([
  [{ transcribe: async () => '' }, 'No words were heard, so nothing was sent.'],
  [{ record: () => Promise.reject(new Error('No microphone.')) }, 'No microphone.'],
  [{ transcribe: () => Promise.reject(new Error('No model.')) }, 'No model.'],
  [
    { send: () => Promise.reject(new Error('The queue is full.')) },
    '“hello” was not sent. The queue is full.',
  ],
])('the person is told why nothing was sent (%#)', async (parts, text) => {
  const { talk, seen, hold, note } = start(parts);
  await hold(1000);
  expect(note()).toBe(text);
  expect(seen).toEqual({ open: 0, sent: [] });
  expect(talk.store.getState()).toMatchObject({ microphone: 'off', transcribing: 0 });
});
