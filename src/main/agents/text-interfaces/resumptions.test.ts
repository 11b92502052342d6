// The CLI here is a stand-in. e2e/restart.spec.ts has the real Claude Code.
import { existsSync, readFileSync, renameSync, rmSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withAgents } from '@test/support/agents/stand-ins';
import { pairDevice } from '@test/support/client';
import { TestPage } from '@test/support/page';
import { PROMPT } from '@test/support/tandem';

/** It takes a moment to draw Claude Code's empty box, and writes down what it is then given. */
const BOXED = String.raw`#!/bin/sh
printf '%s\0' "$@" > "$HOME/$TANDEM_PANE"
echo "started $$"
sleep 0.2
[ -e "$HOME/ask" ] && printf '\033]7501;state=blocked\033\\'
box() { printf '\033[?2004h\n> \n─\033[A\033[3G'; }
[ -e "$HOME/ask" ] || box
while read -r line; do printf '%s\n' "$line" >> "$HOME/heard"; box; done
`;

async function restarted(status = 'idle') {
  const { tandem, write, argv, keep, pane } = await withAgents();
  write('agents/claude', BOXED);
  const folder = join(tandem.home, 'work');
  mkdirSync(folder);
  const id = await tandem.openPane({ provider: 'claude', cwd: folder });
  const conversation = (await argv(id))[2]!;
  keep(conversation);
  await tandem.owner.post(`panes/${id}/status`, { status });
  await tandem.restart();
  await tandem.shows(id, PROMPT);
  rmSync(join(tandem.home, id));
  const heard = () =>
    existsSync(join(tandem.home, 'heard')) ? readFileSync(join(tandem.home, 'heard'), 'utf8') : '';
  const state = () => tandem.services.state().panes[id]!;
  return { tandem, write, argv, pane, id, folder, conversation, heard, state };
}

test('reading and watching start nothing, and a teammate is refused, until the person shows the pane', async () => {
  const { tandem, argv, id, conversation, heard, state } = await restarted();
  const lead = await tandem.openPane({ view: 'agent' });
  await tandem.owner.patch(`panes/${lead}`, { teammate: true });
  tandem.services.panes.update(tandem.services.panes.get(id), { openedBy: lead });
  expect((await tandem.owner.get(`shells/${id}/screen`)).lines.join('\n')).toContain('started');
  const phone = await TestPage.open((await pairDevice(tandem.owner, 'type')).client);
  await phone.send({ type: 'watch', view: 1, shell: id });
  await expect(tandem.agent(lead).post(`shells/${id}/input`, { text: 'hello' })).rejects.toThrow('409');
  expect(state().dormant).toBe(true);

  const page = await TestPage.open(tandem.owner, 'workspace');
  await page.send(
    { type: 'attach', view: 1, shell: id },
    { type: 'show', view: 1, size: { rows: 24, cols: 80 } },
    { type: 'input', view: 1, data: 'touch typed\r' },
  );
  await expect.poll(() => state().dormant).toBe(false);
  expect((await argv(id)).slice(1)).toEqual(['--resume', conversation]);
  await expect.poll(heard).toBe('touch typed\n');
});

test("a phone's message resumes the agent, and reaches it once", async () => {
  const { tandem, id, heard, state } = await restarted();
  const { client } = await pairDevice(tandem.owner, 'type');
  const input = {
    block_id: id,
    text: 'hello',
    key: 'enter',
    input_id: 'a',
    generation: state().shell!.generation,
  };
  const page = await TestPage.open(client);
  await page.call('viewer.input', input);
  await page.call('viewer.input', input);
  await expect.poll(heard).toBe('hello\n');
});

test('what is sent is not given as the answer to a question that the resumed agent asks', async () => {
  const { tandem, write, id, heard } = await restarted();
  write('ask', '');
  await expect(tandem.type(id, 'hello\r')).rejects.toThrow('is asking you something first');
  await tandem.type(id, 'yes\r');
  await expect.poll(heard).toBe('yes\n');
});

test('Continue resumes an interrupted agent and asks it once to go on', async () => {
  const { tandem, id, heard, state } = await restarted('working');
  expect(state()).toMatchObject({ status: 'idle', interrupted: true });
  const goOn = () => tandem.owner.send('POST', `panes/${id}/continue`, {});
  expect((await Promise.all([goOn(), goOn()])).map(({ status }) => status).toSorted((a, b) => a - b)).toEqual(
    [200, 409],
  );
  expect(heard().match(/Go on from where it stopped/g)).toHaveLength(1);
  expect(state().interrupted).toBe(false);
});

test('an agent whose folder has gone is not started anywhere else, and the pane says why', async () => {
  const { tandem, id, folder, state } = await restarted();
  rmSync(join(tandem.home, '.claude'), { recursive: true });
  renameSync(folder, `${folder}-moved`);
  await tandem.owner.post(`panes/${id}/focus`);
  await expect.poll(state).toMatchObject({ status: 'failed', missingFolder: folder, offer: 'claude' });
  expect(existsSync(join(tandem.home, id))).toBe(false);
});

test('a message for an agent that cannot be resumed never reaches the shell, and the next one tries again', async () => {
  const { tandem, write, id, heard, state } = await restarted('working');
  rmSync(join(tandem.home, 'agents/claude'));
  const phone = await TestPage.open((await pairDevice(tandem.owner, 'type')).client);
  const input = { block_id: id, text: 'hello', key: 'enter', input_id: 'a' };
  const refusal = { error: expect.stringContaining('not on your PATH') };
  expect(await phone.call('viewer.input', input)).toMatchObject(refusal);
  expect(await phone.call('viewer.input', input)).toMatchObject(refusal);
  expect(state()).toMatchObject({ status: 'failed', dormant: false, offer: 'claude' });
  write('agents/claude', BOXED);
  await tandem.owner.post(`panes/${id}/continue`);
  expect(heard()).toContain('Go on from where it stopped');
});

test('once the person has typed into the shell that a failure left, it is theirs to send to', async () => {
  const { tandem, id, state } = await restarted();
  rmSync(join(tandem.home, 'agents/claude'));
  const page = await TestPage.open(tandem.owner, 'workspace');
  await page.send(
    { type: 'attach', view: 1, shell: id },
    { type: 'show', view: 1, size: { rows: 24, cols: 80 } },
  );
  await expect.poll(() => state().status).toBe('failed');
  await page.send({ type: 'input', view: 1, data: 'echo $((6 * 7))' });
  await tandem.shows(id, '6 * 7');
  const phone = await TestPage.open((await pairDevice(tandem.owner, 'type')).client);
  await phone.call('viewer.input', { block_id: id, text: '', key: 'enter' });
  await tandem.shows(id, /^42$/m);
});
