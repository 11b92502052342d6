import { expect, test } from 'vitest';
import { PROMPT, startTandem, type TestTandem } from '@test/support/tandem';
import { Remains } from './remains';

const reopen = async (tandem: TestTandem) => (await tandem.owner.post('panes/reopen')).block_id;
const drawer = async (tandem: TestTandem, pane: string) =>
  (await tandem.owner.post(`panes/${pane}/drawer`)).shell_id;
const arrangement = (tandem: TestTandem) => {
  const { workspaces, activeWorkspace } = structuredClone(tandem.services.state());
  return { workspaces, activeWorkspace };
};

async function say(tandem: TestTandem, shell: string, word: string) {
  await tandem.shows(shell, PROMPT);
  await tandem.type(shell, `echo ${word}-$((6*7))\r`);
  await tandem.shows(shell, new RegExp(`${word}-42\\n\\$$`));
}

test('a reopened pane has its id, and so its history, and its offsets go on', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  await say(tandem, pane, 'before');
  const { end } = tandem.shell(pane).output.log;
  await tandem.owner.delete(`panes/${pane}`);
  expect(await reopen(tandem)).toBe(pane);
  await tandem.shows(pane, /before-42[^]*reopened[^]*\$$/);
  expect(tandem.shell(pane).output.log.start).toBeGreaterThanOrEqual(end);
  expect(await tandem.services.history.ofShell(pane)).toHaveLength(1);
  await tandem.owner.post(`shells/${pane}/erase`);
  expect(await tandem.services.history.ofShell(pane)).toEqual([]);
});

test('what closing revoked stays revoked after Reopen and a restart', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  await tandem.owner.patch(`panes/${pane}`, { teammate: true, private: true });
  const former = tandem.services.credentials.tokenOf(pane);
  const stale = tandem.services.panes.get(pane);
  await tandem.owner.delete(`panes/${pane}`);
  await reopen(tandem);
  tandem.services.panes.update(stale, { title: 'Late news of the closed pane' });
  const current = tandem.services.credentials.tokenOf(pane);
  await tandem.shows(pane, PROMPT);
  await tandem.type(pane, `[ "$TANDEM_TOKEN" = ${current} ] && echo same-$((6*7))\r`);
  await tandem.shows(pane, 'same-42');

  const statuses = () =>
    Promise.all(
      [former, current].map(
        async (token) =>
          (await tandem.owner.as(token).send('POST', `panes/${pane}/status`, { status: 'done' })).status,
      ),
    );
  expect(await statuses()).toEqual([401, 200]);
  await tandem.restart();
  expect(await statuses()).toEqual([401, 200]);
  expect(tandem.services.panes.get(pane).record).toMatchObject({
    teammateIn: null,
    private: true,
    title: null,
  });
});

test("a drawer's output outlasts Reopen, a restart before it is opened again, and exit", async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent' });
  await tandem.owner.patch(`panes/${pane}`, { drawer_open: true, drawer_ratio: 0.6 });
  await say(tandem, await drawer(tandem, pane), 'first');
  for (const round of [1, 2]) {
    await tandem.owner.delete(`panes/${pane}`);
    await reopen(tandem);
    if (round === 1) await tandem.restart();
  }
  expect(tandem.services.state().panes[pane]!).toMatchObject({ drawerOpen: true, drawerRatio: 0.6 });
  const second = await drawer(tandem, pane);
  await say(tandem, second, 'second');
  await tandem.type(second, 'exit\r');
  await expect.poll(() => tandem.shell(second).running).toBe(false);
  await tandem.shows(await drawer(tandem, pane), /first-42[^]*second-42[^]*fresh shell[^]*\$$/);
});

test('after a restart the drawer opens in the directory where it was', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent' });
  const shell = await drawer(tandem, pane);
  await tandem.shows(shell, PROMPT);
  await tandem.type(shell, 'cd /usr\r');
  await expect.poll(() => tandem.shell(shell).commands.cwd).toBe('/usr');
  await tandem.restart();
  expect(tandem.shell(await drawer(tandem, pane)).commands.cwd).toBe('/usr');
});

/** Three tabs, of which the middle one is named and has uneven splits. */
async function withWorkspace() {
  const tandem = await startTandem();
  const { workspace_id } = await tandem.owner.post('workspaces', { folder: '~', name: 'api' });
  await tandem.owner.post('workspaces', { folder: '~', name: 'last' });
  const open = (fields: object) => tandem.openPane({ view: 'agent', workspace_id, ...fields });
  const [first, left] = [await open({}), await open({})];
  await open({});
  const right = await open({ from: left, edge: 'right' });
  await open({ from: right, edge: 'bottom' });
  await tandem.owner.post(`panes/${left}/focus`);
  const tab = tandem.services.workspaces.locate(left).tab.id;
  await tandem.owner.patch(`tabs/${tab}`, { title: 'Build', divider: { path: '', ratio: 0.3 } });
  return { tandem, workspace_id, tab, first, left, open };
}

test('a pane, a tab and a workspace each come back whole, in their place, with one Reopen', async () => {
  const { tandem, workspace_id, tab, left } = await withWorkspace();
  const before = arrangement(tandem);
  for (const closed of [`panes/${left}`, `tabs/${tab}`, `workspaces/${workspace_id}`]) {
    await tandem.owner.delete(closed);
    expect(await reopen(tandem), closed).toBe(left);
    expect(arrangement(tandem), closed).toEqual(before);
  }
  await tandem.restart();
  expect(arrangement(tandem)).toEqual(before);
});

test('a workspace with more panes than there are closings kept comes back with them all', async () => {
  const { tandem, workspace_id, open } = await withWorkspace();
  for (let count = 0; count < 12; count++) await open({});
  const before = arrangement(tandem);
  await tandem.owner.delete(`workspaces/${workspace_id}`);
  await reopen(tandem);
  expect(arrangement(tandem)).toEqual(before);
});

test('terminals that are off screen come back with their output, even if Tandem quits before they start', async () => {
  const tandem = await startTandem();
  const { workspace_id } = await tandem.owner.post('workspaces', { folder: '~' });
  const [shown, hidden] = [await tandem.openPane({ workspace_id }), await tandem.openPane({ workspace_id })];
  await say(tandem, hidden, 'hidden');
  const { lifecycle, panes, store } = tandem.services;
  const hurried = new Remains(store).collect(panes.get(hidden), true);
  expect(hurried.own?.past.output.toString()).toContain('hidden-42');
  await tandem.owner.delete(`workspaces/${workspace_id}`);
  lifecycle.reopen();
  expect([shown, hidden].map((id) => panes.get(id).shell?.running)).toEqual([true, undefined]);
  await tandem.restart();
  await tandem.shows(hidden, /hidden-42[^]*restored[^]*\$$/);
});

test('a durable pane that is reopened while its old shell ends has the new one after a restart', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ durable: true });
  await say(tandem, pane, 'old');
  const ending = tandem.services.lifecycle.close([tandem.services.panes.get(pane)]);
  tandem.services.lifecycle.reopen();
  await ending;
  try {
    await tandem.shows(pane, /reopened[^]*\$$/);
    await tandem.type(pane, 'word=kept\r');
    await say(tandem, pane, 'new');
    await tandem.restart();
    await tandem.type(pane, 'echo $word-$((6*7))\r');
    await tandem.shows(pane, /old-42[^]*new-42[^]*kept-42/);
  } finally {
    await tandem.owner.delete(`panes/${pane}`);
  }
});

test('the only workspace comes back without the empty one that stood in for it', async () => {
  const tandem = await startTandem();
  const { workspace_id } = await tandem.owner.post('panes', { view: 'agent' });
  const before = arrangement(tandem);
  await tandem.owner.delete(`workspaces/${workspace_id}`);
  await reopen(tandem);
  expect(arrangement(tandem)).toEqual(before);
});

test('a one-pane tab keeps its name when its pane moves to the tab bar or to another workspace', async () => {
  const { tandem, first } = await withWorkspace();
  const { workspaces } = tandem.services;
  await tandem.owner.patch(`tabs/${workspaces.locate(first).tab.id}`, { title: 'Logs' });
  for (const to of [{}, { workspace_id: workspaces.all[0]!.id }]) {
    await tandem.owner.post(`panes/${first}/move`, to);
    expect(workspaces.locate(first).tab.title).toBe('Logs');
  }
});
