import { expect, test } from 'vitest';
import { pairDevice } from '@test/support/client';
import { PROMPT, startTandem, type TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

const asked = (tandem: TestTandem, count = 1): Promise<any[]> =>
  until(
    async () => (await tandem.owner.get('approvals')).approvals,
    (approvals) => approvals.length === count,
  );

async function startTeammate() {
  const tandem = await startTandem();
  const own = await tandem.openPane({ title: 'Lead' });
  await tandem.owner.patch(`panes/${own}`, { teammate: true });
  const agent = tandem.agent(own);
  const status = async (method: string, path: string, body?: object) =>
    (await agent.send(method, path, body)).status;
  return { tandem, own, agent, status };
}

test('calls wait on one approval, which no agent and no watching phone can answer, and a refusal is not remembered', async () => {
  const tandem = await startTandem();
  const own = await tandem.openPane({ view: 'agent' });
  const agent = tandem.agent(own);
  const calls = Promise.all([agent.send('GET', 'panes'), agent.send('POST', 'panes', { view: 'term' })]);
  const [first] = await asked(tandem);
  expect(first).toMatchObject({ kind: 'teamwork', block_id: own });
  expect((await tandem.owner.get('panes')).panes).toMatchObject([{ status: 'needs_input' }]);
  expect(tandem.reports.at(-1)).toContain(`tandem approvals allow|deny ${first.id}`);

  const watcher = (await pairDevice(tandem.owner, 'view')).client;
  for (const caller of [agent, watcher])
    expect((await caller.send('POST', `approvals/${first.id}`, { allow: true })).status).toBe(403);
  await tandem.owner.post(`approvals/${first.id}`, { allow: false });
  expect((await calls).map(({ status }) => status)).toEqual([403, 403]);
  expect((await tandem.owner.send('POST', `approvals/${first.id}`, { allow: true })).status).toBe(409);

  const again = agent.get('panes');
  const phone = (await pairDevice(tandem.owner, 'type')).client;
  await phone.post(`approvals/${(await asked(tandem))[0].id}`, { allow: true });
  expect((await again).panes).toMatchObject([{ block_id: own, status: 'idle' }]);
  await tandem.restart();
  expect((await tandem.agent(own).get('panes')).panes).toHaveLength(1);
});

test('Always covers the workspace and settles the other questions, but no other workspace', async () => {
  const tandem = await startTandem();
  const [a, b] = [await tandem.openPane({ view: 'agent' }), await tandem.openPane({ view: 'agent' })];
  const calls = Promise.all([a, b].map((pane) => tandem.agent(pane).get('panes')));
  await tandem.owner.post(`approvals/${(await asked(tandem, 2))[0].id}`, { allow: true, always: true });
  expect((await calls).map(({ panes }) => panes.length)).toEqual([2, 2]);
  await asked(tandem, 0);

  const { workspace_id } = await tandem.owner.post('workspaces', { folder: '/usr' });
  await tandem.owner.post(`panes/${b}/move`, { workspace_id });
  await tandem.restart();
  expect((await tandem.agent(a).get('panes')).panes).toMatchObject([{ block_id: a }]);
  const moved = tandem.agent(b).send('GET', 'panes');
  await asked(tandem);
  await tandem.owner.delete(`panes/${b}`);
  expect((await moved).status).toBe(404);
  await asked(tandem, 0);
});

test('a call that gave up before the approval has no effect after it', async () => {
  const tandem = await startTandem();
  const own = await tandem.openPane({ view: 'agent' });
  const gone = new AbortController();
  const call = { caller: { kind: 'agent', pane: own }, address: '', signal: gone.signal } as const;
  const opening = tandem.services.dispatcher
    .dispatch('panes.create', call, () => ({ view: 'term' }))
    .catch((error) => error);
  const [{ id }] = await asked(tandem);
  gone.abort();
  await tandem.owner.post(`approvals/${id}`, { allow: true });
  expect(await opening).toMatchObject({ status: 409 });
  expect((await tandem.agent(own).get('panes')).panes).toHaveLength(1);
});

test("a teammate reads the person's pane, visibly, and can change nothing there or in its own terminal", async () => {
  const { tandem, own, agent, status } = await startTeammate();
  const theirs = await tandem.openPane();
  await tandem.shows(theirs, PROMPT);
  await tandem.type(theirs, 'sh -c "echo boo""m; exit 7"\r');
  expect(await agent.post(`shells/${theirs}/wait`, { until: 'done' })).toMatchObject({
    exit_code: 7,
    output: 'boom',
  });
  expect((await agent.get(`shells/${theirs}/commands`)).commands).toMatchObject([
    { by: 'human', exit_code: 7 },
  ]);
  expect((await agent.post(`shells/${theirs}/read`, { format: 'text' })).content).toContain('boom');
  expect(tandem.services.state().panes[theirs]!.readers).toEqual([{ pane: own, now: true }]);

  const drawer = (await tandem.owner.post(`panes/${theirs}/drawer`)).shell_id;
  for (const shell of [theirs, drawer, own]) {
    expect(await status('POST', `shells/${shell}/input`, { text: 'x' })).toBe(403);
    expect(await status('POST', `shells/${shell}/run`, { command: 'x' })).toBe(403);
    expect(await status('POST', `shells/${shell}/keys`, { text: 'x' })).toBe(403);
    expect(await status('POST', `shells/${shell}/wait`, { until: 'ready' })).toBe(403);
  }
  expect(await status('DELETE', `panes/${theirs}`)).toBe(403);
  expect(await status('POST', 'panes', { view: 'term', from: theirs, edge: 'right' })).toBe(403);
  await tandem.owner.delete(`panes/${own}`);
  expect(tandem.services.state().panes[theirs]!.readers).toEqual([]);
});

test("a private pane and another workspace's do not exist for a teammate, even in the middle of a wait", async () => {
  const { tandem, own, agent, status } = await startTeammate();
  const { workspace_id } = await tandem.owner.post('workspaces', { folder: '/usr' });
  const [hidden, far] = [
    await tandem.openPane({ command: ['cat'] }),
    await tandem.openPane({ workspace_id }),
  ];
  const waits = Promise.all([
    status('POST', `shells/${hidden}/wait`, { until: 'pattern', pattern: 'secret' }),
    status('POST', `panes/${hidden}/wait`),
  ]);
  await expect.poll(() => tandem.services.state().panes[hidden]!.readers).toHaveLength(1);
  await tandem.owner.patch(`panes/${hidden}`, { private: true });
  await tandem.type(hidden, 'secret\r');
  expect(await waits).toEqual([404, 404]);

  expect((await agent.get('panes')).panes).toMatchObject([{ block_id: own }]);
  for (const id of [hidden, far]) {
    const answers = await Promise.all([
      ...['screen', 'commands'].map((name) => status('GET', `shells/${id}/${name}`)),
      ...['read', 'command-text', 'input', 'run', 'wait'].map((name) =>
        status('POST', `shells/${id}/${name}`, { command: 'x', until: 'done' }),
      ),
      status('DELETE', `panes/${id}`),
      status('POST', 'panes', { view: 'term', from: id }),
    ]);
    expect(new Set(answers)).toEqual(new Set([404]));
  }
  expect(await status('POST', 'panes', { view: 'term', workspace_id })).toBe(403);
});

test('an opener works in its pane under the gate, without the keyboard, until the person ends its teamwork', async () => {
  const { tandem, own, agent, status } = await startTeammate();
  const opened = await agent.post('panes', { view: 'term', cwd: '/usr', focus: true });
  const id = opened.block_id;
  expect(opened.opened_by).toBe(own);
  expect(tandem.services.workspaces.locate(own).tab.id).toBe(tandem.services.workspaces.active.activeTab);
  const run = (command: string) => agent.post(`shells/${id}/run`, { command });
  expect(await run('pwd; false')).toMatchObject({ state: 'done', output: '/usr', exit_code: 1 });

  await tandem.type(id, 'echo mine');
  await expect.poll(async () => (await run('pwd')).state).toBe('draft');
  expect((await agent.post(`panes/${id}/wait`)).message).toContain('run or clear');
  await tandem.owner.post(`shells/${id}/take-over`);
  expect(await agent.post(`shells/${id}/input`, { text: 'x' })).toMatchObject({ reason: 'human_in_control' });

  const other = await tandem.openPane({ view: 'agent' });
  await tandem.owner.patch(`panes/${other}`, { teammate: true });
  expect((await tandem.agent(other).send('DELETE', `panes/${id}`)).status).toBe(403);
  await tandem.owner.patch(`panes/${own}`, { teammate: false, private: true });
  expect(await status('DELETE', `panes/${id}`)).toBe(403);
  expect((await tandem.agent(other).get('panes')).panes[0]).toMatchObject({ block_id: id, opened_by: null });
});

test('an opener cannot give the permission that its agent asks for, and gets a result that the person saw first', async () => {
  const { tandem, agent, status } = await startTeammate();
  const script = `printf '\\033]7501;state=blocked:kind=permission\\007'; read x; printf '\\033]7501;state=done\\007'; cat`;
  const { block_id: id } = await agent.post('panes', { view: 'term', command: ['sh', '-c', script] });
  expect(await agent.post(`panes/${id}/wait`)).toMatchObject({ reached: true, status: 'needs_input' });
  expect(await status('POST', `shells/${id}/input`, { keys: ['enter'] })).toBe(403);
  expect(await agent.post(`panes/${id}/wait`, { until: ['done'], timeout_ms: 0 })).toMatchObject({
    reached: false,
  });

  await tandem.type(id, '\r');
  await agent.post(`panes/${id}/wait`, { until: ['done'] });
  await tandem.owner.post(`panes/${id}/focus`);
  expect(tandem.services.state().panes[id]!.status).toBe('idle');
  expect(await agent.post(`panes/${id}/wait`)).toMatchObject({ reached: true, status: 'done' });
});

test('a permission question that comes between the text and its Enter does not get the Enter', async () => {
  const { tandem, agent, status } = await startTeammate();
  const { block_id: id } = await agent.post('panes', { view: 'term', command: ['cat'] });
  const pane = tandem.services.panes.get(id);
  const typed: string[] = [];
  pane.shell!.typed.on(({ text }) => {
    typed.push(text);
    tandem.services.statuses.noteStartQuestion(pane, true);
  });
  expect(await status('POST', `shells/${id}/input`, { text: 'go on', keys: ['enter'] })).toBe(403);
  expect(typed).toEqual(['go on']);
});

test("what is meant for a pane's agent or program is not typed into the shell that a restart leaves", async () => {
  const { tandem, own, agent } = await startTeammate();
  const open = async () => (await agent.post('panes', { view: 'term', command: ['cat'] })).block_id;
  const [helper, program] = [await open(), await open()];
  tandem.services.panes.update(tandem.services.panes.get(helper), { provider: 'claude' });
  await tandem.restart();
  const send = (path: string) =>
    tandem.agent(own).send('POST', path, { text: 'touch x', keys: ['enter'], command: 'true' });
  for (const path of [`shells/${helper}/input`, `shells/${helper}/run`, `panes/${helper}/wait`])
    expect(await send(path)).toMatchObject({
      status: 409,
      body: { error: expect.stringMatching(/^Claude Code is no longer/) },
    });
  expect((await send(`shells/${program}/input`)).status).toBe(409);
  for (const id of [helper, program]) expect(await tandem.shows(id, PROMPT)).not.toContain('touch');

  expect((await send(`shells/${program}/run`)).body).toMatchObject({ state: 'done' });
  const typed = await tandem.agent(own).post(`shells/${program}/input`, { text: 'true' });
  expect(typed).toEqual({ written: true });
});

test('a program opened in place of a shell asks questions, and ends with its own code', async () => {
  const { agent } = await startTeammate();
  const command = ['sh', '-c', 'printf "Name? "; read name; echo "Hi $name"; exit 3'];
  const { block_id: id } = await agent.post('panes', { view: 'term', command });
  const wait = () => agent.post(`shells/${id}/wait`, { until: 'done' });
  const answer = () => agent.post(`shells/${id}/input`, { text: 'Ada', keys: ['enter'] });
  expect(await wait()).toMatchObject({ state: 'needs_input', output: expect.stringContaining('Name?') });
  await answer();
  expect(await wait()).toMatchObject({ state: 'exited', exit_code: 3, output: 'Hi Ada' });
  expect(await answer()).toMatchObject({ written: false, error: 'The process there has ended.' });
});

test('a Take over of an opened terminal lasts across a restart, until Hand back', async () => {
  const { tandem, own, agent } = await startTeammate();
  const { block_id: id } = await agent.post('panes', { view: 'term' });
  await tandem.owner.post(`shells/${id}/take-over`);
  await tandem.restart();
  const run = async () => (await tandem.agent(own).post(`shells/${id}/run`, { command: 'true' })).state;
  expect(await run()).toBe('human_in_control');
  await tandem.owner.post(`shells/${id}/hand-back`);
  expect(await run()).toBe('done');
});

test('an agent may have only so many panes open', async () => {
  const { status } = await startTeammate();
  const answers = await Promise.all(
    Array.from({ length: 22 }, () => status('POST', 'panes', { view: 'agent' })),
  );
  expect(answers.filter((answer) => answer === 201)).toHaveLength(20);
  expect(answers.filter((answer) => answer === 409)).toHaveLength(2);
});
