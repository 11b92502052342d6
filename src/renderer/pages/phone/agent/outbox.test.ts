import { expect, test } from 'vitest';
import { NotSent } from '@shared/client/link';
import { Outbox, type Outgoing } from './outbox';

function setUp() {
  const saved = new Map<string, string>();
  const storage = {
    getItem: (key: string) => saved.get(key) ?? null,
    setItem: (key: string, value: string) => void saved.set(key, value),
    removeItem: (key: string) => void saved.delete(key),
  };
  const ids: string[] = [];
  const take = async ({ message_id }: Outgoing) => void ids.push(message_id);
  const lose = (message: Outgoing) => take(message).then(() => Promise.reject(new Error('No answer.')));
  return { saved, ids, take, lose, load: () => new Outbox(storage, 'pane') };
}

test('a failed message keeps its text and its id, even through a reload', async () => {
  const { saved, ids, take, lose, load } = setUp();
  const first = load();
  first.write('yes');
  expect(await first.send(lose)).toBe(false);
  expect(first.store.getState()).toMatchObject({
    text: 'yes',
    failure: 'No answer. Sent again as it is, it will not arrive twice.',
  });
  const second = load();
  expect(await second.send(take)).toBe(true);
  expect(ids[1]).toBe(ids[0]);
  expect(saved.size).toBe(0);

  second.write('yes');
  await second.send(take);
  expect(ids[2]).not.toBe(ids[0]);
});

test('a message is called unsent only if no try can have arrived', async () => {
  const { lose, load } = setUp();
  const outbox = load();
  const failureAfter = async (deliver: typeof lose) =>
    (await outbox.send(deliver)) || outbox.store.getState().failure;
  const hold = () => Promise.reject(new NotSent());
  outbox.write('yes');
  expect([await failureAfter(hold), await failureAfter(hold)]).toEqual([
    new NotSent().message,
    new NotSent().message,
  ]);
  await outbox.send(lose);
  expect(await failureAfter(hold)).toContain('may have arrived');
});

test('a message that is changed after a failure is a new one', async () => {
  const { ids, lose, load } = setUp();
  const outbox = load();
  outbox.write('yes');
  await outbox.send(lose);
  outbox.write('yes, but later');
  await outbox.send(lose);
  outbox.store.setState({ attachments: [{ id: 'a', name: 'photo.jpg' }] });
  await outbox.send(lose);
  expect(new Set(ids).size).toBe(3);
});

test('a second tap sends nothing, and what is typed meanwhile stays', async () => {
  const { ids, take, load } = setUp();
  const outbox = load();
  outbox.write('first');
  const sends = [outbox.send(take), outbox.send(take)];
  outbox.write('first second');
  expect(await Promise.all(sends)).toEqual([true, false]);
  expect(ids).toHaveLength(1);
  expect(outbox.store.getState().text).toBe('second');
});

test('what is typed while a password is asked for is never saved', () => {
  const { saved, load } = setUp();
  const outbox = load();
  outbox.write('hunter', true);
  outbox.write('hunter2');
  expect(saved.size).toBe(0);
  outbox.write('');
  outbox.write('hello');
  expect(load().store.getState().text).toBe('hello');
});
