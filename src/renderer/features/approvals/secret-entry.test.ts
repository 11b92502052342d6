import { expect, test } from 'vitest';
import { RequestError } from '@shared/errors';
import { Unconfirmed } from '../../client/unconfirmed';
import { newsOf, SecretEntry } from './secret-entry';

const asking = (prompt: number, text = 'Password:') => ({
  secret: { prompt, text, program: 'sudo', command: 'sudo make install', sudo: true },
  checkingSecret: false,
});
const CHECKING = { secret: null, checkingSecret: true };
const OVER = { secret: null, checkingSecret: false };

/** A box at its first prompt, in which `first` has been typed. */
function opened() {
  const entry = new SecretEntry();
  const sent: [string, number][] = [];
  entry.follow(asking(1));
  entry.write('first');
  return {
    entry,
    sent,
    send: () => entry.send(async (text, prompt) => sent.push([text, prompt])),
    state: () => entry.store.getState(),
    news: () => newsOf(entry.store.getState())?.text,
  };
}

test('a password retyped during the delay waits in the box, and is sent only to the repeated prompt', async () => {
  const { entry, sent, send, state } = opened();
  await send();
  entry.follow(CHECKING);
  entry.write('second');
  await send();
  expect(state()).toMatchObject({ phase: 'checking', text: 'second' });
  entry.follow(asking(2));
  expect(state()).toMatchObject({ phase: 'asking', again: true, entered: true });
  await send();
  expect(sent).toEqual([
    ['first', 1],
    ['second', 2],
  ]);
});

test('a password typed for one question is not offered to another', async () => {
  const { entry, sent, send, state } = opened();
  entry.follow(asking(2, 'Password for another host:'));
  await send();
  expect([state().phase, sent]).toEqual(['gone', []]);
  entry.dismiss();
  expect(state()).toMatchObject({ phase: 'asking', text: '', secret: { prompt: 2 } });
});

test('an answered box goes when the check ends, unless something has been typed in it', async () => {
  for (const [text, phase] of [
    ['', undefined],
    ['sec', 'gone'],
  ]) {
    const { entry, send, state } = opened();
    await send();
    entry.follow(CHECKING);
    entry.write(text!);
    entry.follow(OVER);
    expect(state().secret ? state().phase : undefined).toBe(phase);
  }
});

test('a password whose reply was lost may have arrived, whatever is heard afterwards', async () => {
  const { entry, news } = opened();
  await entry.send(() => Promise.reject(new Unconfirmed('the password')));
  expect(news()).toContain('may have arrived');
  await entry.send(() => Promise.reject(new RequestError(409, 'Nothing was sent.')));
  expect(news()).toContain('may have arrived');
  entry.follow(OVER);
  expect(news()).toMatch(/no longer waiting.*may have arrived/);
});

test('a password that was refused stays in the box, and is not said to have arrived', async () => {
  const { entry, news, state } = opened();
  await entry.send(() => Promise.reject(new RequestError(409, 'Nothing was sent.')));
  entry.follow(OVER);
  expect([state().text, news()]).toEqual(['first', expect.stringContaining('will not be sent')]);
});
