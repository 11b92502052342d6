// What the password box is told: who asks, whether it may ask again, and whether the person is in mid-line elsewhere.
import { expect, test } from 'vitest';
import { TYPING_MS } from '@shared/limits';
import { stopClock } from '@test/support/clock';
import { openShared } from '@test/support/sharing/shared';
import { PROMPT, startTandem } from '@test/support/tandem';

const ASK = 'read -s -p Password: word; echo';
const AWAIT = (file: string) => `until [ -e ${file} ]; do sleep 0.02; done`;

test('a password is being checked until its command asks again, gets on with its work, or ends', async () => {
  const { tandem, shell, write, run, state } = await openShared('bash');
  const answer = (input_id: string) => tandem.owner.post(`shells/${shell}/secret`, { text: 'x', input_id });
  const sharing = () => expect.poll(() => state().sharing);
  write('ask', [ASK, AWAIT('one'), ASK, AWAIT('two'), 'seq 500', AWAIT('three'), ASK].join('\n'));
  await run('bash ask');
  expect(state().sharing).toMatchObject({ secret: { command: 'bash ask' }, checkingSecret: false });
  await answer('a');
  expect(state().sharing).toMatchObject({ secret: null, checkingSecret: true });
  write('one', '');
  await sharing().toMatchObject({ secret: { text: 'Password:' }, checkingSecret: false });

  // A retry of the first answer is not an answer to the second prompt.
  await answer('a');
  expect(state().sharing!.secret).not.toBeNull();
  await answer('b');
  write('two', '');
  await tandem.shows(shell, '500');
  expect(state().sharing).toMatchObject({ secret: null, checkingSecret: false });
  write('three', '');
  await sharing().toMatchObject({ secret: { text: 'Password:' } });
  await answer('c');
  await tandem.shows(shell, PROMPT);
  expect(state().sharing).toMatchObject({ checkingSecret: false });
});

test('a draft is found at a prompt and in a program, and a key that answers a menu is none', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  await tandem.shows(pane, PROMPT);
  const clock = stopClock();
  const draftAfter = async (keys: string, shown: string | RegExp) => {
    await tandem.type(pane, keys);
    await tandem.shows(pane, shown);
    clock.advance(TYPING_MS);
    return (await tandem.owner.post(`shells/${pane}/draft`)).draft;
  };
  expect(await draftAfter('word', 'word')).toBe(true);
  expect(await draftAfter('\x17', PROMPT)).toBe(false);
  expect(await draftAfter('echo read""y; cat\r', 'ready')).toBe(false);
  expect(await draftAfter('1', /1$/)).toBe(false);
  expect(await draftAfter(' more', 'more')).toBe(true);
});

test('a retry from before a restart is refused, since it may have been typed already', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  const input = { text: 'y', input_id: 'a', generation: tandem.shell(pane).state.generation };
  const send = () => tandem.owner.send('POST', `/agentmux/viewer/terminals/${pane}/input`, input);
  expect([(await send()).body, (await send()).body]).toEqual([
    { written: true },
    { written: true, repeated: true },
  ]);
  await tandem.restart();
  expect((await send()).status).toBe(409);
});
