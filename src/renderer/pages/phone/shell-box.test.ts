import { expect, onTestFinished, test, vi } from 'vitest';
import type { Output } from '@shared/api';
import { NotSent, Unanswered } from '@shared/client/link';
import { RequestError } from '@shared/errors';
import { GIVE_UP_MS, ShellBox } from './shell-box';

type Answer = Output<'viewer.input'>;

/** A box whose calls stay open until the test settles them, as a link's do while it is broken. */
function connected() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const calls: (PromiseWithResolvers<Answer> & { sent: string; until: AbortSignal })[] = [];
  const box = new ShellBox(({ text, key }, until) => {
    calls.push({ ...Promise.withResolvers<Answer>(), sent: text || key!, until });
    return calls.at(-1)!.promise;
  });
  const after = async (ms: number) => {
    await vi.advanceTimersByTimeAsync(ms);
    return box.store.getState();
  };
  const send = (text: string) => {
    box.write(text);
    void box.send({ text, key: 'enter' });
    return after(0);
  };
  return {
    box,
    calls,
    after,
    send,
    sent: () => calls.map((call) => call.sent),
    sendUnanswered: async (text: string) => {
      await send(text);
      expect(await after(GIVE_UP_MS)).toEqual({
        draft: text,
        problem: expect.stringContaining('may have arrived'),
      });
    },
    settle: (index: number, outcome: Answer | Error) => {
      if (outcome instanceof Error) calls[index]!.reject(outcome);
      else calls[index]!.resolve(outcome);
      return after(0);
    },
  };
}

test('the same answer to a later question is typed, though the reply to the first was lost', async () => {
  const { box, send, sendUnanswered, settle, sent } = connected();
  await sendUnanswered('y');
  box.write('');
  expect(await send('y')).toEqual({ draft: 'y' });
  expect((await settle(0, { written: true })).draft).toBe('y');
  expect([(await settle(1, { written: true })).draft, sent()]).toEqual(['', ['y', 'y']]);
});

test('text that is sent again from its box is typed once, and the page says so', async () => {
  const { send, sendUnanswered, settle, sent } = connected();
  await sendUnanswered('y');
  await send('y');
  expect(await settle(0, { written: true })).toEqual({
    draft: '',
    problem: expect.stringContaining('did arrive'),
  });
  expect(sent()).toEqual(['y']);
  await send('y');
  expect([await settle(1, { written: true }), sent()]).toEqual([{ draft: '' }, ['y', 'y']]);
});

test('a failure is "not sent" only if the text cannot have arrived', async () => {
  const { send, sendUnanswered, settle } = connected();
  await sendUnanswered('y');
  expect((await settle(0, new Unanswered())).problem).toMatch(/may have arrived.*restarted/);
  await send('y');
  const refusal = new RequestError(409, 'The shell has restarted since then.');
  expect((await settle(1, refusal)).problem).toBe(`Not sent. ${refusal.message}`);
  await sendUnanswered('y');
  expect(await settle(2, new NotSent())).toEqual({
    draft: 'y',
    problem: 'Not sent. Tandem cannot be reached.',
  });
});

test('text whose Enter was refused is not called unsent', async () => {
  const { send, settle } = connected();
  await send('y');
  expect(await settle(0, { written: false, partly: true, reason: 'agent_lease' })).toEqual({
    draft: '',
    problem: expect.stringMatching(/^The text was typed/),
  });
});

test('input that is overdue is given up, with the keys behind it', async () => {
  const { box, calls, after, send, sent } = connected();
  void box.send({ text: '', key: 'up' });
  await send('y');
  expect((await after(GIVE_UP_MS)).problem).toContain('Nothing after it was sent');
  expect([sent(), calls[0]!.until.aborted]).toEqual([['up'], true]);
  await send('y');
  expect(sent()).toEqual(['up', 'y']);
});
