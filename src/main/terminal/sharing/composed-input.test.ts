import { expect, test } from 'vitest';
import { pairDevice } from '@test/support/client';
import { startTandem } from '@test/support/tandem';

/** A phone, and a pane that shows every byte it is sent. */
async function typing(setUp = '') {
  const tandem = await startTandem();
  const pane = await tandem.openPane({
    command: ['bash', '-c', `stty raw -echo; printf '${setUp}>'; exec cat -v`],
  });
  await tandem.shows(pane, '>');
  const { client } = await pairDevice(tandem.owner, 'type');
  const send = (input: object) => client.send('POST', `/agentmux/viewer/terminals/${pane}/input`, input);
  const typed = async () => {
    await send({ text: '.' });
    return (await tandem.shows(pane, '.')).slice(1, -1);
  };
  return { tandem, pane, send, typed };
}

test.each([
  ['normal', '', '^[[A'],
  ['application', '\\e[?1h', '^[OA'],
])('an arrow is sent as %s cursor mode asks', async (_, setUp, up) => {
  const { send, typed } = await typing(setUp);
  await send({ text: '', key: 'up' });
  expect(await typed()).toBe(up);
});

test('a retry types nothing again, even while the first try is under way', async () => {
  const { send, typed } = await typing();
  const input = { text: 'ls', key: 'enter', input_id: 'a' };
  const answers = [...(await Promise.all([send(input), send(input)])), await send(input)];
  expect(answers.map(({ body }) => body.written)).toEqual([true, true, true]);
  await send({ ...input, input_id: 'b' });
  expect(await typed()).toBe('ls^Mls^M');
});

test('later input cannot come between a text and its key', async () => {
  const { tandem, pane, send, typed } = await typing();
  const first = send({ text: 'one', key: 'enter' });
  await tandem.shows(pane, 'one');
  await Promise.all([first, send({ text: 'two' })]);
  expect(await typed()).toBe('one^Mtwo');
});

test('a key with no such name types none of the text, and holds up nothing', async () => {
  const { send, typed } = await typing();
  expect((await send({ text: 'rm', key: 'warp' })).status).toBe(400);
  expect(await typed()).toBe('');
});
