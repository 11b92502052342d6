import { expect, test } from 'vitest';
import { withLapsed } from '@shared/inbox';
import { INBOX_EVENTS, INBOX_EVENTS_FOR_A_PANE } from '@shared/limits';
import { pairDevice } from '@test/support/client';
import { filesWith } from '@test/support/history/recorded';
import { TestPage } from '@test/support/page';
import { PROMPT, startTandem } from '@test/support/tandem';

async function start() {
  const tandem = await startTandem();
  const set = (id: string, status: string, message?: string) =>
    tandem.owner.post(`panes/${id}/status`, { status, message });
  const events = async () => (await tandem.owner.get('inbox')).events;
  const state = (id: any) => tandem.services.state().panes[id]!;
  return { tandem, set, events, state };
}

test('questions, results and failures are listed newest first, and outlast a restart', async () => {
  const { tandem, set, events } = await start();
  const [one, two] = [
    await tandem.openPane({ view: 'agent', title: 'One' }),
    await tandem.openPane({ view: 'agent' }),
  ];
  await set(one, 'working');
  await set(one, 'done', 'Added it');
  await set(two, 'failed', 'No login');
  void tandem.services.approvals.ask(tandem.services.panes.get(one), { kind: 'tool', summary: 'Run it?' });
  await expect.poll(events).toHaveLength(3);
  const [question] = await events();
  expect(await events()).toMatchObject([
    { block_id: one, status: 'needs_input', message: 'Run it?', waiting: true, read: false },
    { block_id: two, status: 'failed', message: 'No login', waiting: false, read: false },
    { block_id: one, status: 'done', message: 'Added it', title: 'One', at_ms: expect.any(Number) },
  ]);

  await tandem.owner.post(`approvals/${question!.approval_id}`, { allow: true });
  await expect.poll(async () => (await events())[0]).toMatchObject({ waiting: false, read: true });
  await tandem.owner.post(`panes/${two}/focus`);
  const before = await events();
  expect(before.map(({ read }) => read)).toEqual([true, true, false]);
  await tandem.restart();
  expect(await events()).toEqual(before);
  await tandem.owner.post('inbox/read');
  expect((await events()).every(({ read }) => read)).toBe(true);
});

test("a device sees and marks only the events of panes that it may see, and a closed pane's return with it", async () => {
  const { tandem, set, events } = await start();
  const [open, hidden] = [await tandem.openPane({ view: 'agent' }), await tandem.openPane({ view: 'agent' })];
  await tandem.owner.patch(`panes/${hidden}`, { private: true });
  for (const id of [open, hidden]) await set(id, 'done');
  const { client } = await pairDevice(tandem.owner, 'type');
  expect((await client.get('inbox')).events).toMatchObject([{ block_id: open }]);
  expect((await TestPage.open(client)).state.inbox).toMatchObject([{ block_id: open }]);
  await client.post('inbox/read');
  expect((await events()).map(({ read }) => read)).toEqual([false, true]);

  await tandem.owner.delete(`panes/${hidden}`);
  expect(await events()).toHaveLength(1);
  await tandem.owner.post('panes/reopen');
  expect(await events()).toHaveLength(2);
  await tandem.owner.delete(`panes/${hidden}`);
  await tandem.stop();
  await tandem.start();
  expect(tandem.rows('SELECT block_id FROM inbox')).toEqual([{ block_id: open }]);
});

test("a noisy pane keeps only its share, and pushes out neither another's event nor its own question", async () => {
  const { tandem, set, events } = await start();
  const [quiet, noisy] = [await tandem.openPane({ view: 'agent' }), await tandem.openPane({ view: 'agent' })];
  await set(quiet, 'done');
  const pane = tandem.services.panes.get(noisy);
  void tandem.services.approvals.ask(pane, { kind: 'tool', summary: 'Run it?' });
  await expect.poll(events).toHaveLength(2);
  for (let count = 0; count < 500; count++) tandem.services.statuses.set(pane, 'failed', `try ${count}`);
  const all = await events();
  expect(all).toHaveLength(INBOX_EVENTS_FOR_A_PANE + 1);
  expect(all.slice(-2)).toMatchObject([{ message: 'Run it?', waiting: true }, { block_id: quiet }]);

  for (let panes = 0; panes * INBOX_EVENTS_FOR_A_PANE < INBOX_EVENTS; panes++) {
    const other = tandem.services.panes.get(await tandem.openPane({ view: 'agent' }));
    for (let count = 0; count < INBOX_EVENTS_FOR_A_PANE; count++)
      tandem.services.statuses.set(other, 'failed', `${count}`);
  }
  expect(await events()).toHaveLength(INBOX_EVENTS);
  expect((await events()).at(-1)).toMatchObject({ message: 'Run it?' });
});

test("a program's question is listed, and erasing takes its text out of every file", async () => {
  const { tandem, events } = await start();
  const id = await tandem.openPane();
  await tandem.shows(id, PROMPT);
  await tandem.type(id, " printf '\\e]9;Use hunter%s?\\a' 2\r");
  await expect.poll(events).toMatchObject([{ message: 'Use hunter2?', waiting: true }]);
  await tandem.owner.post(`shells/${id}/erase`);
  expect(filesWith(tandem, 'hunter2')).toEqual([]);
  expect(await events()).toMatchObject([{ message: null, waiting: true }]);
});

test('failures in a drawer that nobody watches are one event, and a watched drawer adds none', async () => {
  const { tandem, events } = await start();
  const { shell, ptyshell } = await tandem.openShared();
  for (const command of ['true', 'false', 'PASSWORD=hunter2 sh -c "exit 3"'])
    await ptyshell('run', { command });
  expect(await events()).toMatchObject([
    { source: 'drawer', message: 'Exit code 3 in the drawer: PASSWORD=[masked] sh -c "exit 3"' },
  ]);
  await tandem.owner.post('inbox/read');
  const page = await TestPage.open(tandem.owner, 'workspace');
  await page.send(
    { type: 'attach', view: 1, shell },
    { type: 'show', view: 1, size: { rows: 24, cols: 80 } },
  );
  await ptyshell('run', { command: 'false' });
  expect(await events()).toHaveLength(1);
  await tandem.owner.post(`shells/${shell}/erase`);
  expect([await events(), filesWith(tandem, 'exit 3')]).toEqual([[], []]);
});

test("an agent's result stays marked once seen, until it is dismissed, and can be marked unread", async () => {
  const { tandem, set, state } = await start();
  const id = await tandem.openPane({ view: 'agent' });
  await set(id, 'done', 'Added it');
  await tandem.owner.post(`panes/${id}/focus`);
  await tandem.owner.post(`panes/${id}/mark`, { as: 'unread' });
  await tandem.restart();
  expect(state(id)).toMatchObject({ status: 'idle', finished: 'done', words: 'Added it', unread: true });
  await tandem.owner.post(`panes/${id}/mark`, { as: 'dismissed' });
  expect(state(id)).toMatchObject({ finished: null, unread: false });
});

test('a shell marks the output of a command, but not its first prompt, until it is shown', async () => {
  const { tandem, state } = await start();
  const id = await tandem.openPane();
  await tandem.shows(id, PROMPT);
  expect(state(id).newOutput).toBe(false);
  await tandem.type(id, 'echo hello\r');
  await expect.poll(() => state(id).newOutput).toBe(true);
  await tandem.owner.post(`panes/${id}/focus`);
  expect(state(id).newOutput).toBe(false);
});

test("an interrupted agent's question is not listed as waiting, but an approval that is asked since is", async () => {
  const { tandem, set, events } = await start();
  const id = await tandem.openPane({ view: 'agent' });
  await set(id, 'needs_input', 'Which one?');
  await expect.poll(events).toHaveLength(1);
  await tandem.restart();
  void tandem.services.approvals.ask(tandem.services.panes.get(id), { kind: 'tool', summary: 'Run it?' });
  await expect.poll(events).toHaveLength(2);
  expect(withLapsed(await events(), (await tandem.owner.get('panes')).panes)).toMatchObject([
    { message: 'Run it?', waiting: true },
    { message: 'Which one?', waiting: false },
  ]);
});
