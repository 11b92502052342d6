import { mkdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import type { PaneId } from '@shared/ids';
import { grainy } from '@test/support/attachments/images';
import { isAlive } from '@test/support/children';
import { pairDevice } from '@test/support/client';
import { startTandem, type TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

const AGENT = join(import.meta.dirname, '../../../../test/support/agents/unruly-agent.js');
const start = (command = ['node', AGENT]) => startTandem({ settings: { 'agents.acp': { unruly: command } } });

function talk(tandem: TestTandem, pane: string) {
  const entries = async (): Promise<any[]> => (await tandem.owner.get(`panes/${pane}/transcript`)).entries;
  return {
    pane,
    entries,
    texts: async () => (await entries()).map(({ text }) => text),
    send: (text: string, message_id?: string) =>
      tandem.owner.post(`panes/${pane}/messages`, { text, message_id }),
    state: () => tandem.owner.get(`panes/${pane}/conversation`),
    reaches: (status: string) =>
      tandem.owner.post(`panes/${pane}/wait`, { until: [status], timeout_ms: 60_000 }),
    /** Waits for the last entry to match, and gives it. */
    last: async (pattern: RegExp) =>
      (await until(entries, (all) => pattern.test(all.at(-1)?.text ?? ''))).at(-1),
  };
}

const open = async (tandem: TestTandem, fields = {}) =>
  talk(tandem, await tandem.openPane({ view: 'agent', provider: 'unruly', ...fields }));

test('messages sent during a turn wait in order, once each, and can be withdrawn until an interrupt lets them go', async () => {
  const tandem = await start();
  const { pane, send, last, texts, entries, reaches } = await open(tandem, { prompt: 'hold' });
  await last(/Holding/);
  expect(await send('one', 'a')).toEqual({ message_id: 'a', queued: true });
  for (const [text, id] of [
    ['one', 'a'],
    ['two', 'b'],
    ['three', 'c'],
  ])
    await send(text!, id);
  expect(await tandem.owner.delete(`panes/${pane}/messages/b`)).toMatchObject({ text: 'two' });
  expect((await tandem.owner.post('processes')).processes).toMatchObject([{ name: 'unruly' }]);

  expect((await tandem.owner.send('POST', `panes/${pane}/interrupt`)).status).toBe(202);
  await reaches('done');
  expect(await send('one', 'a')).toEqual({ message_id: 'a', queued: false });
  expect(await texts()).toEqual([
    'hold',
    'Holding',
    'Interrupted.',
    'one',
    'Heard one',
    'three',
    'Heard three',
  ]);
  expect((await entries())[1].tool.status).toBe('interrupted');
  expect((await tandem.owner.send('DELETE', `panes/${pane}/messages/a`)).status).toBe(409);
  expect(await tandem.owner.post('processes')).toEqual({ processes: [] });
});

test('a crash names its cause and holds the queue, and Retry sends the same message to the resumed provider', async () => {
  const tandem = await start();
  const { pane, send, last, texts, state, reaches } = await open(tandem);
  await Promise.all([send('crash'), send('next')]);
  expect(await reaches('failed')).toMatchObject({ message: 'unruly exited with code 3.' });
  expect((await last(/exited/)).problem).toEqual({
    kind: 'error',
    retry: true,
    detail: expect.stringMatching(/Out of cheese$/),
  });
  expect(await state()).toMatchObject({ working: false, queue: [{ text: 'next' }] });

  await tandem.owner.post(`panes/${pane}/retry`);
  await reaches('done');
  expect((await texts()).slice(2)).toEqual(['Sent again.', 'Resumed crash', 'next', 'Resumed next']);
  expect((await tandem.owner.send('POST', `panes/${pane}/retry`)).status).toBe(409);
});

test('something unexpected in place of an answer is shown, and can be retried without waiting for the turn', async () => {
  const tandem = await start();
  const { pane, last } = await open(tandem, { prompt: 'garbage' });
  expect((await last(/unexpected/)).problem).toMatchObject({
    detail: '<html>Bad gateway</html>',
    retry: true,
  });
  await tandem.owner.post(`panes/${pane}/retry`);
  await last(/Resumed garbage/);
});

test('Retry spares a stuck provider that holds a job, and a new conversation says that it did not', async () => {
  const tandem = await start();
  const { pane, send, last, texts, reaches } = await open(tandem, { prompt: 'serve' });
  await until(
    () => tandem.owner.get(`/api/sessions/${pane}/background`),
    ({ jobs }) => jobs.length,
  );
  await send('garbage');
  await last(/unexpected/);
  await tandem.owner.post(`panes/${pane}/retry`);
  await last(/Heard garbage/);
  await reaches('done');
  await tandem.owner.post(`panes/${pane}/retry`, { fresh: true });
  expect((await texts()).at(-2)).toMatch(/had to be stopped/);
});

test('a restart keeps the transcript, draft and queue, says that the turn was cut short, and sends nothing unasked', async () => {
  const tandem = await start();
  const { pane, send, last, entries, state } = await open(tandem, { prompt: 'hold' });
  await last(/Holding/);
  await send('later', 'a');
  await tandem.owner.patch(`panes/${pane}/conversation`, { draft: 'half a thought' });
  for (let restarts = 0; restarts < 2; restarts++) {
    await tandem.restart();
    expect(await entries()).toMatchObject([
      { text: 'hold' },
      { tool: { status: 'interrupted' } },
      { problem: { retry: true } },
    ]);
    expect(await state()).toMatchObject({
      working: false,
      draft: 'half a thought',
      queue: [{ text: 'later' }],
    });
  }
  await send('now');
  await last(/Resumed now/);
  expect((await entries()).slice(3).map(({ text }) => text)).toEqual([
    'later',
    'Resumed later',
    'now',
    'Resumed now',
  ]);
});

test('a message that a crash left in both the transcript and the queue is sent once', async () => {
  const tandem = await start();
  const { pane, send, reaches, state } = await open(tandem);
  await send('hello', 'a');
  await reaches('done');
  const { conversations } = tandem.services.store;
  const queue = [{ message_id: 'a', text: 'hello', by: 'human' as const }];
  conversations.save(pane as PaneId, { ...conversations.record(pane as PaneId), queue });
  await tandem.restart();
  expect((await state()).queue).toEqual([]);
});

test('closing ends the provider and what it left, and reopening brings the conversation back', async () => {
  const tandem = await start();
  const first = await open(tandem, { prompt: 'detach' });
  await first.reaches('done');
  const pids = (await first.last(/\d+ \d+/)).text.split(' ').map(Number);
  expect((await tandem.owner.post('processes')).processes).toMatchObject([{ pid: pids[1], name: 'sleep' }]);
  await tandem.owner.delete(`panes/${first.pane}`);
  expect(pids.map(isAlive)).toEqual([false, false]);

  const again = talk(tandem, (await tandem.owner.post('panes/reopen')).block_id);
  await again.send('back');
  await again.last(/Resumed back/);
  expect(await again.texts()).toHaveLength(4);
});

test('a provider that is missing is found on Retry once the profile has it, and none starts in a folder that has gone', async () => {
  const tandem = await start(['late-agent']);
  const cwd = join(tandem.home, 'project');
  mkdirSync(cwd);
  const { pane, last } = await open(tandem, { cwd, prompt: 'hello' });
  expect((await last(/"late-agent" is not on your PATH/)).problem).toEqual({ kind: 'missing', retry: true });

  writeFileSync(join(tandem.home, 'late-agent'), `#!/bin/sh\nexec node '${AGENT}'\n`, { mode: 0o755 });
  writeFileSync(join(tandem.home, '.bash_profile'), `PATH="$HOME:${process.env.PATH}"\n`);
  rmdirSync(cwd);
  await tandem.owner.post(`panes/${pane}/retry`);
  await last(/project is gone/);
  mkdirSync(cwd);
  await tandem.owner.post(`panes/${pane}/retry`);
  await last(/Heard hello/);
});

test('a phone and an opener send as themselves, a teammate only reads, and the agent cannot message itself', async () => {
  const tandem = await start();
  const lead = await tandem.openPane({ view: 'agent' });
  await tandem.owner.patch(`workspaces/${tandem.services.workspaces.active.id}`, { teamwork: true });
  const { block_id: pane } = await tandem
    .agent(lead)
    .post('panes', { view: 'agent', provider: 'unruly', prompt: 'a' });
  await tandem.agent(lead).post(`panes/${pane}/messages`, { text: 'b' });
  await (await pairDevice(tandem.owner, 'type')).client.post(`panes/${pane}/messages`, { text: 'c' });
  await talk(tandem, pane).last(/Heard c/);

  const teammate = tandem.agent(await tandem.openPane({ view: 'agent' }));
  const { entries } = await teammate.get(`panes/${pane}/transcript?kind=user`);
  expect(entries.map(({ by }: any) => by)).toEqual(['agent', 'agent', 'device']);
  for (const caller of [teammate, tandem.agent(pane)])
    expect((await caller.send('POST', `panes/${pane}/messages`, { text: 'd' })).status).toBe(403);
  const draft = { text: '', attachments: [] };
  const fromDraft = { text: 'e', from_draft: { left: draft, base: draft } };
  expect((await tandem.agent(lead).send('POST', `panes/${pane}/messages`, fromDraft)).status).toBe(403);
  const refusal = async (id: string, text: string) =>
    (await tandem.owner.send('POST', `panes/${id}/messages`, { text })).body.error;
  expect(await refusal(pane, ' \n')).toBe('text: must not be empty.');
  expect(await refusal(await tandem.openPane(), 'hi')).toMatch(/terminal pane/);
});

test('a multi-line, quoted prompt arrives unchanged when the login shell is fish', async () => {
  const tandem = await startTandem({
    settings: { 'agents.acp': { unruly: ['node', AGENT] } },
    env: { SHELL: '/usr/bin/fish' },
  });
  const prompt = `-x "double" 'single' $HOME (id) \\n\nsecond line; 漢字`;
  const { last } = await open(tandem, { prompt });
  expect((await last(/^Heard/)).text).toBe(`Heard ${prompt}`);
});

test("a conversation's inline budget is remembered across a restart, and a new conversation has its own", async () => {
  const tandem = await startTandem({
    settings: { 'agents.acp': { unruly: ['node', AGENT] }, 'attachments.inlineMegabytes': 1 },
  });
  const { pane, reaches, entries } = await open(tandem);
  const attach = (name: string, side: number) =>
    tandem.services.attachments.add(name, Readable.from([grainy(side, side, { grain: 255 }).pngSync()]));
  const [large, small] = [await attach('large.png', 420), await attach('small.png', 20)];
  const told = async (...attachments: object[]) => {
    await tandem.owner.post(`panes/${pane}/messages`, { attachments });
    await reaches('done');
    return /own\. (.*) shown inline/.exec((await entries()).at(-1).text)![1];
  };
  expect(await told(large)).toBe('All are');
  await tandem.restart();
  expect(await told(large, { id: 'f'.repeat(64), name: 'swept.png' }, small)).toBe('3 is');
  await tandem.owner.post(`panes/${pane}/retry`, { fresh: true });
  expect(await told(large, large)).toBe('1 is');

  const refusal = async (attachments: object[]) =>
    (await tandem.owner.send('POST', `panes/${pane}/messages`, { attachments })).body.error;
  expect(await refusal(Array(129).fill(small))).toBe('attachments: a message can carry at most 128 files.');
  const big = await tandem.services.attachments.add('big', Readable.from([Buffer.alloc(9 * 2 ** 20)]));
  expect(await refusal(Array(114).fill(big))).toBe('attachments: a message can carry at most 1 GiB.');
});
