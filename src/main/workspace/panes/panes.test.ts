import { expect, test } from 'vitest';
import { TITLE_CHARS } from '@shared/limits';
import { isAlive } from '@test/support/children';
import { PROMPT, startTandem } from '@test/support/tandem';

test('a command that cannot be started is bad input, and leaves no pane', async () => {
  const tandem = await startTandem();
  for (const program of ['no-such-program', tandem.home, '']) {
    const answer = await tandem.owner.send('POST', 'panes', { view: 'term', command: [program] });
    expect(answer).toMatchObject({ status: 400, body: { error: expect.stringMatching(/^command: /) } });
  }
  expect(await tandem.owner.get('panes')).toEqual({ panes: [] });
  expect(tandem.rows('SELECT id FROM blocks UNION SELECT marker FROM markers')).toEqual([]);
});

test("a command's pane stays after it ends, with its status", async () => {
  const tandem = await startTandem();
  for (const command of ['true', 'false']) await tandem.openPane({ command: [command] });
  await expect
    .poll(() => tandem.owner.get('panes'))
    .toMatchObject({ panes: [{ status: 'done' }, { status: 'failed' }] });
});

test("a pane's title follows its program, within the limit, unless the person names it", async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ command: ['bash', '-c', `printf '\\e]2;%02000d\\aready' 0; cat`] });
  await tandem.shows(pane, 'ready');
  expect((await tandem.owner.patch(`panes/${pane}`, { title: 'Build' })).title).toBe('Build');
  expect((await tandem.owner.patch(`panes/${pane}`, { title: '' })).title).toBe('0'.repeat(TITLE_CHARS));
});

test('closing a pane ends both its shells and removes all its rows', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  const shells = [pane, (await tandem.owner.post(`panes/${pane}/drawer`)).shell_id];
  for (const shell of shells) {
    await tandem.shows(shell, PROMPT);
    tandem.shell(shell).output.save();
  }
  const pids = shells.map((shell) => tandem.shell(shell).pid!);
  await tandem.owner.delete(`panes/${pane}`);
  expect(pids.filter(isAlive)).toEqual([]);
  await tandem.services.store.database.purge();
  for (const table of ['blocks', 'log_pages', 'checkpoints', 'markers', 'tabs']) {
    expect(tandem.rows(`SELECT * FROM ${table}`), table).toEqual([]);
  }
  expect((await tandem.owner.send('DELETE', `panes/${pane}`)).status).toBe(404);
});

test('workspaces, splits and panes come back after a restart as they were', async () => {
  const tandem = await startTandem();
  const { workspace_id } = await tandem.owner.post('workspaces', { folder: '~', name: 'api' });
  const left = await tandem.openPane({ workspace_id, title: 'Left', rows: 30, cols: 100 });
  const right = await tandem.openPane({ view: 'agent', from: left, edge: 'right', focus: true });
  const moved = await tandem.openPane({ view: 'agent' });
  await tandem.owner.post(`panes/${moved}/move`, { target: right, edge: 'bottom' });
  await tandem.owner.patch(`panes/${right}`, { private: true });
  const picture = async () => {
    const { workspaces, activeWorkspace } = structuredClone(tandem.services.state());
    const { rows, cols } = await tandem.owner.get(`shells/${left}/screen`);
    return { workspaces, activeWorkspace, rows, cols, ...(await tandem.owner.get('panes')) };
  };
  const before = await picture();
  expect(before.workspaces[1].tabs).toMatchObject([
    {
      focused: right,
      layout: { first: { pane: left }, second: { axis: 'column', second: { pane: moved } } },
    },
  ]);
  await tandem.restart();
  expect(await picture()).toEqual(before);
});

test('closing a workspace closes its panes, and there is always a workspace', async () => {
  const tandem = await startTandem();
  const { block_id, workspace_id } = await tandem.owner.post('panes', { view: 'agent' });
  await tandem.openPane({ view: 'agent', from: block_id, edge: 'left' });
  await tandem.owner.delete(`workspaces/${workspace_id}`);
  expect(await tandem.owner.get('panes')).toEqual({ panes: [] });
  expect((await tandem.owner.get('workspaces')).workspaces).toMatchObject([{ name: 'Home' }]);
});

test('workspaces on one folder get different names', async () => {
  const { owner } = await startTandem();
  expect(await owner.post('workspaces', { folder: '~' })).toMatchObject({ name: 'Home 2' });
  expect(await owner.post('workspaces', { folder: '~' })).toMatchObject({ name: 'Home 3' });
});
