import { expect, test, vi } from 'vitest';
import { withAgents } from '@test/support/agents/stand-ins';
import { PROMPT } from '@test/support/tandem';

async function start() {
  const { tandem } = await withAgents();
  const { workspace_id } = await tandem.owner.post('workspaces', { folder: tandem.home, name: 'far' });
  const [own, other, secret] = [
    await tandem.openPane(),
    await tandem.openPane({ workspace_id }),
    await tandem.openPane(),
  ];
  await tandem.owner.patch(`panes/${secret}`, { private: true });
  const rename = (title = 'new') => tandem.agent(own).send('PATCH', `panes/${other}`, { title });
  expect(await rename()).toMatchObject({
    status: 403,
    body: { error: expect.stringContaining('Let It Manage Panes') },
  });
  await tandem.owner.patch(`panes/${own}`, { manager: true });
  await tandem.shows(own, PROMPT);
  return {
    tandem,
    workspace_id,
    own,
    other,
    secret,
    rename,
    state: () => tandem.services.state().panes[own]!.manager,
  };
}

test('it manages every pane but private ones, also after a restart, and until that is revoked', async () => {
  const { tandem, workspace_id, own, other, secret, rename } = await start();
  await tandem.restart();
  const script = tandem.agent(own);
  expect((await script.get('panes')).panes.map(({ block_id }) => block_id)).toEqual([own, other]);
  await tandem.shows(other, PROMPT);
  expect(await script.post(`shells/${other}/run`, { command: 'echo hi' })).toMatchObject({ output: 'hi' });
  expect((await rename()).body.title).toBe('new');
  await script.post(`panes/${other}/focus`);
  expect(tandem.services.workspaces.active.id).toBe(workspace_id);
  expect(await script.post('panes', { view: 'term', workspace_id })).toMatchObject({ workspace_id });
  expect((await script.send('POST', `panes/${secret}/focus`)).status).toBe(404);
  // A call that arrived after the grant's end would ask the person instead, and wait for their answer.
  const admitted = vi.spyOn(tandem.services.access, 'pane');
  const waiting = script.send('POST', `panes/${other}/wait`, { until: ['failed'] });
  await expect.poll(() => admitted.mock.calls.some(([, id]) => id === other)).toBe(true);
  await tandem.owner.patch(`panes/${own}`, { manager: false });
  expect([403, 404]).toContain((await waiting).status);
  expect((await rename()).status).toBe(403);
});

test('it never covers approvals, pairing, extensions, grants or its own terminal', async () => {
  const { tandem, own, other } = await start();
  const calls = [
    ['GET', 'approvals'],
    ['POST', 'approvals/any', { allow: true }],
    ['GET', 'devices'],
    ['GET', 'extensions'],
    ['POST', `panes/${other}/token`],
    ['PATCH', `panes/${other}`, { manager: true }],
    ['PATCH', `panes/${other}`, { teammate: true }],
    ['POST', `shells/${other}/keys`, { text: 'x' }],
    ['POST', `shells/${own}/input`, { text: 'x' }],
  ] as const;
  for (const [method, path, body] of calls)
    expect([path, (await tandem.agent(own).send(method, path, body)).status]).toEqual([path, 403]);
  const agent = await tandem.openPane({ provider: 'claude' });
  expect((await tandem.owner.send('PATCH', `panes/${agent}`, { manager: true })).status).toBe(409);
});

test.for(['claude', 'sh -c "cd; codex; :"', 'tmux -S ~/socket new codex', 'drawer'])(
  'it is suspended while an agent runs: %s',
  async (way) => {
    const { tandem, own, rename, state } = await start();
    const shell = way === 'drawer' ? (await tandem.owner.post(`panes/${own}/drawer`)).shell_id : own;
    await tandem.shows(shell, PROMPT);
    await tandem.type(shell, `${way === 'drawer' ? 'claude' : way}\r`);
    await tandem.shows(shell, 'started');
    expect(await rename()).toMatchObject({
      status: 403,
      body: { error: expect.stringContaining('while an agent runs') },
    });
    expect(state()).toBe('suspended');
    await tandem.type(shell, 'exit\r');
    await expect.poll(state).toBe('active');
    expect((await rename()).status).toBe(200);
  },
);
