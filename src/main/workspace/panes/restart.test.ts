import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { PaneId } from '@shared/ids';
import { PROMPT, startTandem } from '@test/support/tandem';
import { Channel } from '../../api/channel/channel';

test("a restart and a Reopen keep results, interrupt an agent's turn, and leave a plain shell idle", async () => {
  const tandem = await startTandem();
  const cases = [
    ['agent', 'working', { status: 'idle', interrupted: true }],
    ['agent', 'needs_input', { status: 'needs_input', interrupted: true }],
    ['agent', 'done', { status: 'done', interrupted: false }],
    ['agent', 'failed', { status: 'failed', interrupted: false }],
    ['term', 'working', { status: 'idle', interrupted: false }],
    ['term', 'failed', { status: 'failed', interrupted: false }],
  ] as const;
  for (const [view, status] of cases)
    await tandem.owner.post(`panes/${await tandem.openPane({ view })}/status`, { status });
  const panes = async () => (await tandem.owner.get('panes')).panes;
  await tandem.owner.delete(`workspaces/${(await panes())[0]!.workspace_id}`);
  await tandem.owner.post('panes/reopen');
  expect(await panes()).toMatchObject(cases.map(([, , after]) => after));
  await tandem.restart();
  expect(await panes()).toMatchObject(cases.map(([, , after]) => after));
  expect(
    tandem.services.panes.all
      .filter((pane) => pane.record.status!.status !== 'idle')
      .some((pane) => tandem.services.statuses.isNews(pane)),
  ).toBe(false);
});

test("a drawer's command is offered again, in its directory, and is not run unasked", async () => {
  const tandem = await startTandem();
  const { pane, ptyshell } = await tandem.openShared();
  const folder = join(tandem.home, 'app');
  const command = 'echo "$PWD" >> ~/runs; sleep 600';
  const state = () => tandem.services.state().panes[pane]!;
  const runs = () =>
    existsSync(join(tandem.home, 'runs')) ? readFileSync(join(tandem.home, 'runs'), 'utf8') : '';
  const stored = () => expect.poll(() => tandem.services.panes.get(pane).record.drawerRunning).toBe(command);
  mkdirSync(folder);
  await ptyshell('run', { command: 'cd ~/app' });
  await ptyshell('run', { command, timeout_ms: 100 });
  await stored();
  await tandem.restart();
  await tandem.restart();
  await tandem.shows((await tandem.owner.post(`panes/${pane}/drawer`)).shell_id, PROMPT);
  expect([state().drawerOffer, runs()]).toEqual([command, `${folder}\n`]);

  await tandem.owner.post(`panes/${pane}/offer`, { accept: true, drawer: true });
  await expect.poll(runs).toBe(`${folder}\n${folder}\n`);
  await stored();
  await tandem.stop();
  rmSync(folder, { recursive: true });
  await tandem.start();
  expect(state().drawerOffer).toBeNull();
});

test.each([
  ['moves', {}, 'cd ..'],
  ['starts somewhere else', { cwd: '/' }, 'true'],
  ['runs it anyway', {}, 'sleep 600'],
])("a drawer's command is no longer offered once the drawer %s", async (_, fields, command) => {
  const tandem = await startTandem();
  const { pane, ptyshell } = await tandem.openShared();
  const record = () => tandem.services.panes.get(pane).record;
  await ptyshell('run', { command: 'sleep 600', timeout_ms: 100 });
  await expect.poll(() => record().drawerRunning).toBe('sleep 600');
  await tandem.restart();
  expect(record().drawerOffer).toBe('sleep 600');
  const { shell_id } = await tandem.agent(pane).post('ptyshell/create', fields);
  await tandem.shows(shell_id, PROMPT);
  await tandem.type(shell_id, `${command}\r`);
  await expect.poll(() => record().drawerOffer).toBeNull();
});

test.each([
  ['a conversation', 'agent'],
  ['an agent that was typed into a shell', 'term'],
])('quitting when idle waits for the turn and question of %s, and can be called off', async (_, view) => {
  const tandem = await startTandem();
  const id = await tandem.openPane({ view });
  const { idleQuit, statuses, panes } = tandem.services;
  statuses.set(panes.get(await tandem.openPane()), 'needs_input', 'It rang the bell');
  await tandem.owner.post(`panes/${id}/status`, { status: 'working' });
  await tandem.owner.post('app/quit', { when_idle: true });
  expect(tandem.services.state().quitting).toBe(true);
  await tandem.owner.delete('app/quit');
  expect(tandem.services.state().quitting).toBe(false);

  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const quit = vi.fn();
  idleQuit.wait(quit);
  const calls = (['working', 'needs_input', 'done'] as const).map((status) => {
    statuses.set(panes.get(id), status);
    vi.advanceTimersByTime(5000);
    return quit.mock.calls.length;
  });
  vi.useRealTimers();
  expect(calls).toEqual([0, 0, 1]);
});

test('a restored pane gets its shell when it is shown or named, and is listed and searched without one', async () => {
  const tandem = await startTandem();
  const ids = [];
  for (const word of ['named', 'followed', 'focused', 'closed', 'current']) {
    ids.push(await tandem.openPane({ focus: true }));
    await tandem.type(ids.at(-1)!, `echo ${word}-$((1 + 1)); sleep 600\r`);
    await tandem.shows(ids.at(-1)!, `${word}-2`);
  }
  const [named, followed, focused, closed, current] = ids as [PaneId, PaneId, PaneId, PaneId, PaneId];
  await tandem.restart();
  // The second start finds panes that the first never gave a shell.
  await tandem.restart();
  const started = () => tandem.services.panes.all.filter((pane) => pane.shell).map(({ id }) => id);
  const titles = async () => (await tandem.owner.get('panes')).panes.map(({ title }) => title);
  expect(await titles()).toEqual(ids.map(() => 'bash'));
  expect(tandem.services.state().panes[named]).toMatchObject({
    unstarted: true,
    offer: expect.stringContaining('sleep 600'),
  });
  expect((await tandem.owner.post('search', { query: 'named-2', block_id: named })).hits).toHaveLength(1);
  await tandem.owner.delete(`panes/${closed}`);
  expect(started()).toEqual([current]);

  await tandem.owner.post(`panes/${named}/offer`, { accept: true });
  // Typed before the prompt, the command would be echoed twice.
  await tandem.shows(named, /named-2\n── restored ──\n\$ echo .*\nnamed-2$/);
  const page = new Channel(tandem.services, () => undefined);
  page.receive({ type: 'follow', pane: followed });
  expect(started().toSorted()).toEqual([named, followed, current].toSorted());
  await tandem.owner.post(`panes/${focused}/focus`);
  await tandem.owner.post('panes/reopen');
  page.dispose();
  await tandem.shows(focused, 'focused-2');
  await tandem.shows(closed, 'closed-2');
});
