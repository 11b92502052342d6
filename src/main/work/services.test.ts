import { expect, test } from 'vitest';
import { SERVER, startProject } from '@test/support/repository/project';
import { write } from '@test/support/repository/repository';
import { PROMPT } from '@test/support/tandem';
import { until } from '@test/support/wait';

const states = ({ services }: any) => services.map(({ state }: any) => state).join(' ');

async function startServing() {
  const project = await startProject({
    setup: 'touch ready',
    services: { web: `[ -e ready ] && ${SERVER}`, api: SERVER },
  });
  const opened = await project.open();
  await project.answer();
  const listens = (...offsets: number[]) =>
    project.becomes(
      opened.id,
      ({ listening }) => listening.join() === offsets.map((offset) => opened.port + offset).join(),
    );
  await listens(0, 1);
  return { ...project, ...opened, listens };
}

test('services start after the set-up, each on its own port, and its agent can read and control them', async () => {
  const { tandem, open, pane, id, port, listens, paneOf } = await startServing();
  const agent = tandem.agent(pane);
  const output = async (name: string) => (await agent.get(`worktrees/${id}/services/${name}/output`)).text;
  await until(
    () => output('api'),
    (text) => text === `ready on ${port + 1}\n`,
  );
  expect((await paneOf(pane)).shell_id ?? null).toBeNull();
  expect((await agent.post(`worktrees/${id}/services/web`, { action: 'stop' })).state).toBe('stopped');
  await listens(1);
  for (const name of ['web', 'api'])
    await agent.post(`worktrees/${id}/services/${name}`, { action: 'restart' });
  expect(states(await listens(0, 1))).toBe('running running');
  expect((await agent.send('POST', `worktrees/${id}/services/db`, { action: 'start' })).body.error).toContain(
    'It has "web", "api"',
  );

  const stranger = tandem.agent((await open()).pane);
  expect((await stranger.get('worktrees')).worktrees.map((worktree) => worktree.id)).not.toContain(id);
  for (const path of ['services/web/output', 'setup/output'])
    expect((await stranger.send('GET', `worktrees/${id}/${path}`)).status).toBe(404);
  expect((await stranger.send('POST', `worktrees/${id}/services/web`, { action: 'stop' })).status).toBe(404);
});

test('only those that were running come back after a restart, and all stop with the last pane', async () => {
  const { tandem, pane, id, listens, becomes } = await startServing();
  await tandem.owner.post(`worktrees/${id}/services/web`, { action: 'stop' });
  await tandem.restart();
  expect(states(await listens(1))).toBe('stopped running');
  const second = await tandem.openPane({ view: 'agent', worktree_id: id });
  await tandem.owner.delete(`panes/${pane}`);
  expect(states(await becomes(id, Boolean))).toBe('stopped running');
  await tandem.owner.delete(`panes/${second}`);
  expect(states(await listens())).toBe('stopped stopped');
  await tandem.owner.post('panes/reopen');
  expect(states(await listens(1))).toBe('stopped running');
});

test('a changed command runs only once it is allowed, and a service that dies marks its pane', async () => {
  const { tandem, pane, id, path, answer, becomes } = await startServing();
  write(path, 'tandem.json', JSON.stringify({ services: { web: 'echo no such port; exit 7' } }));
  const restart = () => tandem.agent(pane).post(`worktrees/${id}/services/web`, { action: 'restart' });
  expect((await restart()).state).toBe('waiting');
  await answer(false);
  await becomes(id, (worktree) => states(worktree) === 'stopped running');
  await restart();
  expect((await answer()).detail).toBe('CHANGED service web: echo no such port; exit 7');
  expect(
    (await becomes(id, (worktree) => states(worktree) === 'exited running')).services[0]!.exit_code,
  ).toBe(7);
  expect(tandem.services.state().panes[pane]).toMatchObject({
    status: 'failed',
    statusMessage: 'The service web exited with code 7.',
  });
  await until(
    () => tandem.owner.get(`worktrees/${id}/services/web/output`),
    ({ text }) => text === 'no such port\n',
  );
});

test("a port that a pane's own process opens is listed until it closes", async () => {
  const { tandem, open, becomes } = await startProject({});
  const { pane, id, port } = await open({ view: 'term' });
  await tandem.shows(pane, PROMPT);
  write(tandem.home, 'serve.sh', SERVER);
  await tandem.type(pane, 'PORT=$((TANDEM_PORT + 5)) sh ~/serve.sh\r');
  await becomes(id, ({ listening }) => listening.join() === String(port + 5));
  await tandem.type(pane, '\x03');
  await becomes(id, ({ listening }) => listening.length === 0);
  expect(tandem.services.ports.ofPane(pane)).toEqual([]);
});

test('they also stop when the last shell leaves with cd', async () => {
  const { tandem, pane, path, listens } = await startServing();
  const shell = await tandem.openPane({ cwd: path });
  await tandem.owner.delete(`panes/${pane}`);
  await tandem.type(shell, 'cd\r');
  expect(states(await listens())).toBe('stopped stopped');
});
