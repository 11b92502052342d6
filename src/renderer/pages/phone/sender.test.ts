import { expect, onTestFinished, test, vi } from 'vitest';
import { messageOf, RequestError } from '@shared/errors';
import { GIVE_UP_MS } from './deliver';
import { answerWords, failureWords } from './delivery-words';
import { Sender } from './sender';

/** A sender, over a network that can lose replies, to a shell that types each id once. */
function connected() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const typed = new Map<string, string>();
  const network = { losesReplies: false, refusal: undefined as RequestError | undefined };
  const sender = new Sender(async ({ input_id, text }) => {
    if (network.refusal) throw network.refusal;
    const repeated = typed.has(input_id);
    typed.set(input_id, text);
    if (network.losesReplies) throw new TypeError('Failed to fetch');
    return { written: true, repeated };
  });
  /** Gives what the page then says. */
  const send = async (text: string) => {
    const words = sender.send({ text, key: 'enter' }).then(
      (answer) => answerWords(answer!),
      (error) => failureWords(error, true),
    );
    await vi.advanceTimersByTimeAsync(2 * GIVE_UP_MS);
    return words;
  };
  const sendUnanswered = async (text: string) => {
    network.losesReplies = true;
    expect(await send(text)).toContain('may have arrived');
    network.losesReplies = false;
  };
  return { sender, network, send, sendUnanswered, typed: () => [...typed.values()] };
}

test('the same answer to a later question is typed, though the reply to the first was lost', async () => {
  const { sender, send, sendUnanswered, typed } = connected();
  await sendUnanswered('y');
  sender.forget();
  expect([await send('y'), typed()]).toEqual([undefined, ['y', 'y']]);
});

test('text that is sent again from its box is typed once, and the page says so', async () => {
  const { send, sendUnanswered, typed } = connected();
  await sendUnanswered('y');
  expect([await send('y'), typed()]).toEqual([expect.stringContaining('already arrived'), ['y']]);
  expect([await send('y'), typed()]).toEqual([undefined, ['y', 'y']]);
});

test('a refusal is "not sent" only if no earlier try can have arrived', async () => {
  const { network, send, sendUnanswered } = connected();
  await sendUnanswered('y');
  network.refusal = new RequestError(409, 'The shell has restarted since then.');
  expect(await send('y')).toMatch(/may have arrived.*restarted/);
  expect(await send('y')).toBe(`Not sent. ${messageOf(network.refusal)}`);
});

test('text whose Enter was refused is not called unsent', () => {
  expect(answerWords({ written: false, partly: true, reason: 'agent_lease' })).toMatch(/^The text was typed/);
});
