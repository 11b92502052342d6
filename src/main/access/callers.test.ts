// What each kind of credential stands for, and for how long.
import { expect, test } from 'vitest';
import { Client, pairDevice } from '@test/support/client';
import { PROMPT, startTandem } from '@test/support/tandem';

test('a credential works as a bearer token, and never in a query string or cookie', async () => {
  const { owner } = await startTandem();
  const key = owner.credential!;
  const status = async (path: string, headers = {}) =>
    (await owner.as(undefined).send('GET', path, undefined, headers)).status;
  expect(await status('panes', { Authorization: `Bearer ${key}` })).toBe(200);
  expect(await status(`panes?key=${key}&token=${key}&authkey=${key}`)).toBe(401);
  expect(await status('panes', { Cookie: `key=${key}` })).toBe(401);
});

test("an agent reaches neither another pane's shells nor its own pane's terminal", async () => {
  const tandem = await startTandem();
  const mine = await tandem.openPane();
  const agent = tandem.agent(mine);
  await agent.post('ptyshell/create');
  await tandem.shows(mine, PROMPT);
  const other = await tandem.openShared();
  await other.ptyshell('input', { text: '' });
  const error = expect.any(String);
  for (const target of [
    { shell_id: mine },
    { shell_id: other.shell },
    { shell_id: other.shell, agent_block_id: other.pane },
    { shell_id: other.shell, auth: { block_id: other.pane } },
    { shell_id: 'unknown' },
  ]) {
    const body = { ...target, text: 'typed', rows: 5, cols: 5 };
    expect(await agent.post('ptyshell/input', body)).toEqual({ written: false, error });
    expect(await agent.post('ptyshell/resize', body)).toEqual({ resized: false, error });
    expect(await agent.post('ptyshell/read', body)).toEqual({ content: '', truncated: false, end: 0 });
    expect(await agent.post('ptyshell/status', body)).toEqual({ running: false });
    expect(await agent.post('ptyshell/stop', body)).toEqual({ released: false });
    expect((await agent.send('POST', 'ptyshell/screen', body)).status).toBe(404);
  }
  const status = async (path: string, body: object) => (await agent.send('POST', path, body)).status;
  expect(await status('ptyshell/create', { agent_block_id: other.pane })).toBe(403);
  expect(await status('ptyshell/create', { agent_block_id: 'unknown' })).toBe(404);
  expect(await status(`shells/${mine}/keys`, { text: 'typed' })).toBe(403);
  expect(await status(`panes/${other.pane}/status`, { status: 'done' })).toBe(403);
  expect(await status(`panes/${mine}/status`, { status: 'done' })).toBe(200);
  for (const shell of [mine, other.shell]) expect(await tandem.shows(shell, PROMPT)).toBe('$');
});

test("the token in a pane's environment survives a restart, and dies with its pane", async () => {
  const tandem = await startTandem();
  const script = 'echo "$TANDEM_URL $TANDEM_TOKEN $TANDEM_PANE end"; cat';
  const pane = await tandem.openPane({ command: ['sh', '-c', script], cols: 300 });
  const [url, token, id] = (await tandem.shows(pane, ' end')).split(' ');
  expect(id).toBe(pane);
  const agent = new Client(url!, token);
  const create = async (client: Client) => (await client.send('POST', 'ptyshell/create')).status;
  expect(await create(agent)).toBe(200);
  const other = await tandem.openPane({ view: 'agent' });
  expect(await create(agent.as(token!.replace(pane, other)))).toBe(401);
  await tandem.restart();
  expect(await create(agent)).toBe(200);
  await tandem.owner.delete(`panes/${pane}`);
  expect(await create(agent)).toBe(401);
});

test('a private pane does not exist for devices and other agents, but does for its own agent', async () => {
  const tandem = await startTandem();
  const { pane, shell, ptyshell } = await tandem.openShared();
  const phone = (await pairDevice(tandem.owner, 'type')).client;
  expect((await phone.get('/agentmux/viewer/panes')).panes).toMatchObject([
    { block_id: pane, kind: 'agent' },
    { block_id: shell, kind: 'terminal', parent_block_id: pane },
  ]);
  await tandem.owner.patch(`panes/${pane}`, { private: true });
  expect(await phone.get('/agentmux/viewer/panes')).toEqual({ panes: [] });
  const neighbour = tandem.agent(await tandem.openPane({ view: 'agent' }));
  const answers = await Promise.all([
    phone.send('GET', `/agentmux/viewer/terminals/${shell}/feed`),
    phone.send('POST', `/agentmux/viewer/terminals/${shell}/input`, { text: 'x' }),
    phone.send('POST', `shells/${shell}/take-over`),
    neighbour.send('POST', 'ptyshell/create', { agent_block_id: pane }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([404, 404, 404, 404]);
  expect(await ptyshell('status')).toEqual({ running: true });
});

test("a change to a device's grant applies to its next call", async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ command: ['cat'] });
  const phone = await pairDevice(tandem.owner);
  const type = (text: string) =>
    phone.client.send('POST', `/agentmux/viewer/terminals/${pane}/input`, { text });
  expect((await type('refused')).status).toBe(403);
  await tandem.owner.patch(`devices/${phone.id}`, { grant: 'type' });
  expect((await type('typed')).body).toEqual({ written: true });
  expect(await tandem.shows(pane, 'typed')).toBe('typed');
});
