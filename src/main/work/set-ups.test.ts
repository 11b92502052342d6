import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '@test/support/children';
import { startProject, textOf, writeScript } from '@test/support/repository/project';
import { commit, git, write } from '@test/support/repository/repository';
import { until } from '@test/support/wait';

const AGENT = { view: 'term', provider: 'codex', prompt: 'Fix the cart' };
const pidIn = async (path: string) => Number(await until(() => textOf(path, 'pid'), Boolean));

test('an agent gets its first message only after the approval, the copies and the set-up', async () => {
  const setup =
    'cat .env; echo "$TANDEM_ROOT $TANDEM_BRANCH $TANDEM_PORT"; until [ -e go ]; do sleep 0.05; done';
  const { tandem, repository, open, asked, answer, becomes, settled, paneOf } = await startProject({
    setup,
    teardown: 'echo bye',
    checks: { test: 'npm test' },
  });
  const { pane, id, path, port } = await open(AGENT);
  const approval = await asked();
  expect(approval).toMatchObject({ kind: 'project', block_id: pane });
  expect(approval.detail).toBe(`setup: ${setup}\ncheck test: npm test\nteardown: echo bye`);
  expect((await tandem.agent(pane).send('POST', `approvals/${approval.id}`, { allow: true })).status).toBe(
    403,
  );
  await answer();
  const output = async () => (await tandem.owner.get(`worktrees/${id}/setup/output`)).text;
  await until(output, (text) => text.endsWith(`DATABASE=mine\n${repository} tandem/fix-the-cart ${port}\n`));
  expect(await becomes(id, Boolean)).toMatchObject({
    setup: 'running',
    base: 'main',
    checks: [{ name: 'test', state: 'not_run' }],
  });
  expect((await paneOf(pane)).status).toBe('working');
  expect(textOf(tandem.home, 'started')).toBeUndefined();

  const shell = await tandem.openPane({ worktree_id: id });
  await tandem.type(shell, 'echo "port $TANDEM_PORT"\r');
  await tandem.shows(shell, `port ${port}`);
  write(path, 'go');
  expect(await settled(id)).toMatchObject({ setup: 'done', setup_exit_code: 0 });
  await until(
    () => textOf(tandem.home, 'started'),
    (text) => text === 'Fix the cart\n',
  );
});

test('worktrees that are made at once share one approval, and later ones need none until a script changes', async () => {
  const { tandem, repository, open, answer, approvals, becomes, settled } = await startProject({
    setup: './prepare.sh',
  });
  writeScript(repository, 'prepare.sh', 'echo first > ran');
  commit(repository, 'README');
  const together = await Promise.all([open(), open()]);
  expect(Math.abs(together[0].port - together[1].port)).toBeGreaterThanOrEqual(10);
  for (const { id } of together) await becomes(id, ({ setup }) => setup === 'waiting');
  await answer();
  for (const { id } of together) expect((await settled(id)).setup).toBe('done');
  await tandem.restart();
  expect((await settled((await open()).id)).setup).toBe('done');
  expect(await approvals()).toEqual([]);

  git(repository, 'switch', '-c', 'theirs');
  commit(repository, 'prepare.sh', '#!/bin/sh\necho second > ran\n');
  git(repository, 'switch', 'main');
  const changed = await open({ ...AGENT, base: 'theirs' });
  expect(await answer(false)).toMatchObject({
    summary: expect.stringContaining('have changed'),
    detail: expect.stringContaining('CHANGED setup'),
  });
  expect(await settled(changed.id)).toMatchObject({
    setup: 'none',
    problem: expect.stringContaining('not set up'),
  });
  expect(textOf(changed.path, 'ran')).toBeUndefined();
  expect(await tandem.owner.post('git/changes', { directory: changed.path })).toMatchObject({
    against: 'theirs',
    files: [],
  });
  await until(() => textOf(tandem.home, 'started'), Boolean);
});

test('a command that changes while the person reads it is asked about again', async () => {
  const { open, asked, answer, settled } = await startProject({ setup: 'touch shown' });
  const { id, path } = await open();
  await asked();
  write(path, 'tandem.json', '{"setup": "touch swapped"}');
  await answer();
  expect((await answer(false)).detail).toContain('touch swapped');
  await settled(id);
  expect(['shown', 'swapped'].filter((name) => existsSync(join(path, name)))).toEqual([]);
});

test('a failed set-up keeps its output, its code and the message, across a restart and a Reopen', async () => {
  const { tandem, open, answer, settled, paneOf } = await startProject({
    setup: '[ -e fixed ] || { echo no network >&2; exit 3; }',
  });
  const { pane, id, path } = await open(AGENT);
  await answer();
  expect(await settled(id)).toMatchObject({ setup: 'failed', setup_exit_code: 3, holds_agents: true });
  await tandem.restart();
  await tandem.owner.delete(`panes/${pane}`);
  await tandem.owner.post('panes/reopen');
  expect((await tandem.owner.get(`worktrees/${id}/setup/output`)).text).toContain('\nno network\n');
  expect((await paneOf(pane)).status).toBe('failed');
  expect(textOf(tandem.home, 'started')).toBeUndefined();
  write(path, 'fixed');
  await tandem.owner.post(`worktrees/${id}/setup`, { action: 'run' });
  expect((await settled(id)).setup).toBe('done');
  await until(
    () => textOf(tandem.home, 'started'),
    (text) => text === 'Fix the cart\n',
  );
});

test('a hanging set-up ends whole at Start Anyway, and a conversation then gets its queued message', async () => {
  const puppet = join(import.meta.dirname, '../../../test/support/agents/puppet.js');
  const answers = {
    initialize: [{ result: { protocolVersion: 1 } }],
    'session/new': [{ result: { sessionId: 'one' } }],
  };
  const { tandem, open, answer, settled } = await startProject(
    { setup: `sh -c 'trap "" TERM; echo $$ > pid; exec sleep 600' & wait` },
    { settings: { 'agents.acp': { puppet: ['node', puppet, 'heard', JSON.stringify(answers)] } } },
  );
  const { id, path } = await open({ provider: 'puppet', prompt: '[{"result": {"stopReason": "end_turn"}}]' });
  await answer();
  const pid = await pidIn(path);
  expect((await tandem.owner.send('POST', `worktrees/${id}/setup`, { action: 'run' })).status).toBe(409);
  expect(textOf(path, 'heard') ?? '').not.toContain('session/prompt');
  await tandem.owner.post(`worktrees/${id}/setup`, { action: 'skip' });
  expect(isAlive(pid)).toBe(false);
  expect(await settled(id)).toMatchObject({ setup: 'failed', holds_agents: false });
  await until(
    () => textOf(path, 'heard'),
    (text) => text?.includes('session/prompt'),
  );
});

test('a set-up ends with its last pane, and with Tandem, and is not run again unasked', async () => {
  const { tandem, open, answer, settled } = await startProject({ setup: 'echo $$ >> pid; exec sleep 600' });
  const [closed, quit] = [await open(), await open()];
  await answer();
  const pids = [await pidIn(closed.path), await pidIn(quit.path)];
  await tandem.owner.delete(`panes/${closed.pane}`);
  expect((await settled(closed.id)).problem).toContain('was stopped');
  expect(pids.map(isAlive)).toEqual([false, true]);
  await tandem.restart();
  expect(await settled(quit.id)).toMatchObject({
    setup: 'failed',
    problem: expect.stringContaining('Tandem stopped'),
  });
  expect(isAlive(pids[1]!)).toBe(false);
  expect(textOf(quit.path, 'pid')).toBe(`${pids[1]}\n`);
});

test('a question that a restart cut short is asked again', async () => {
  const { tandem, open, asked, answer, settled } = await startProject({ setup: 'true' });
  const { id } = await open(AGENT);
  await asked();
  await tandem.restart();
  await answer();
  expect((await settled(id)).setup).toBe('done');
  await until(
    () => textOf(tandem.home, 'started'),
    (text) => text === 'Fix the cart\n',
  );
});

test('a failing post-checkout hook gives the worktree and a warning, and a mistake in the file its line', async () => {
  const { tandem, repository, open, settled } = await startProject({});
  writeScript(repository, '.git/hooks/post-checkout', 'echo "no node_modules for $3" >&2; exit 127');
  const { id } = await open();
  expect(await settled(id)).toMatchObject({
    setup: 'none',
    holds_agents: false,
    warnings: ['The post-checkout hook failed, with exit code 127.'],
  });
  expect((await tandem.owner.get(`worktrees/${id}/setup/output`)).text).toContain('no node_modules for 1');
  commit(repository, 'tandem.json', '{\n"setup": 5}');
  expect(await settled((await open()).id)).toMatchObject({
    setup: 'failed',
    problem: expect.stringContaining('tandem.json, line 2'),
  });
});

test('a set-up runs under the guards, with no rights in the API', async () => {
  const setup = 'echo "$TANDEM_TOKEN" > token; git push --no-verify origin HEAD';
  const { tandem, repository, open, answer, settled } = await startProject({ setup });
  const remote = join(tandem.home, 'remote.git');
  git(tandem.home, 'init', '--bare', remote);
  git(repository, 'remote', 'add', 'origin', remote);
  const { id, path } = await open();
  await answer();
  expect((await settled(id)).setup).toBe('failed');
  expect((await tandem.owner.get(`worktrees/${id}/setup/output`)).text).toContain('publish guard');
  expect((await tandem.owner.as(textOf(path, 'token')!.trim()).send('GET', 'worktrees')).status).toBe(401);
  expect(git(remote, 'for-each-ref')).toBe('');
});

test("a branch's own hook is not run, and a script that the set-up makes needs no second approval", async () => {
  const { tandem, repository, open, answer, becomes } = await startProject({
    setup: 'echo "exec sleep 600" > serve.sh',
    services: { web: 'sh serve.sh' },
  });
  git(repository, 'switch', '-c', 'theirs');
  writeScript(repository, 'hooks/post-checkout', 'touch ~/hooked');
  commit(repository, 'README');
  git(repository, 'switch', 'main');
  git(repository, 'config', 'core.hooksPath', 'hooks');
  const { id } = await open({ checkout: 'theirs' });
  await answer();
  expect((await becomes(id, ({ services }) => services[0]!.started_ms)).services[0]!.state).toBe('running');
  expect(textOf(tandem.home, 'hooked')).toBeUndefined();
});
