import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { startProject, textOf } from '@test/support/repository/project';
import { commit, git, write } from '@test/support/repository/repository';
import { until } from '@test/support/wait';

const teardown = 'echo "$TANDEM_BRANCH" >> ~/torn';

test('teardown runs once, only where setup succeeded, and only when the removal is certain', async () => {
  const { tandem, repository, open, answer, settled, all } = await startProject({
    setup: '[ "$TANDEM_BRANCH" != failed ]',
    teardown,
  });
  const [good, failed] = [await open({ branch: 'good' }), await open({ branch: 'failed' })];
  await answer();
  for (const { id } of [good, failed]) await settled(id);
  const close = async (pane: string) =>
    (await tandem.owner.delete(`panes/${pane}`, { remove_worktree: true })).worktree;
  expect(await close(failed.pane)).toEqual({ removed: true });

  commit(good.path, 'work.txt');
  expect(await close(good.pane)).toEqual({ removed: false, reason: 'It has 1 unmerged commit.' });
  git(repository, 'merge', 'good');
  write(good.path, '.env', 'DATABASE=edited\n');
  expect((await tandem.owner.delete(`worktrees/${good.id}`)).reason).toBe('It has ignored files (.env).');
  expect(textOf(tandem.home, 'torn')).toBeUndefined();

  await tandem.restart();
  expect(await all()).toMatchObject([{ id: good.id, port: good.port, block_ids: [] }]);
  const remove = () => tandem.owner.send('DELETE', `worktrees/${good.id}`, { ignored: ['.env'] });
  expect((await Promise.all([remove(), remove()])).map(({ body }) => body)).toContainEqual({ removed: true });
  expect(textOf(tandem.home, 'torn')).toBe('good\n');
  expect(await all()).toEqual([]);
  expect(existsSync(join(tandem.home, 'shop.worktrees'))).toBe(false);
});

test.each([true, false])(
  'a teardown that has changed is asked about, and runs only if allowed: %s',
  async (allow) => {
    const { tandem, repository, open, answer, settled, all } = await startProject({
      setup: 'true',
      teardown,
    });
    const { pane, id, path } = await open({ branch: 'work' });
    await answer();
    await settled(id);
    commit(
      path,
      'tandem.json',
      JSON.stringify({ setup: 'true', teardown: 'echo changed > ~/torn; echo no database; exit 2' }),
    );
    git(repository, 'merge', 'work');
    expect(
      (await tandem.owner.delete(`panes/${pane}`, { remove_worktree: true })).worktree!.reason,
    ).toContain('waits for your approval');
    await answer(allow);
    await until(all, (left) => left.length === 0);
    expect(textOf(tandem.home, 'torn')).toBe(allow ? 'changed\n' : undefined);
    expect(JSON.stringify(await tandem.owner.get('notices')).includes('exit code 2. no database')).toBe(
      allow,
    );
  },
);

test('a worktree that only its pane knew of, as in format 6, is listed, with ports of its own', async () => {
  const { tandem, open, all } = await startProject({});
  const { pane, path } = await open({ branch: 'old' });
  await tandem.stop();
  const database = new Sqlite(join(tandem.dataFolder, 'tandem.db'));
  database.exec('DELETE FROM worktrees');
  database.close();
  await tandem.start();
  await tandem.owner.delete(`panes/${pane}`);
  await tandem.restart();
  expect(await all()).toMatchObject([
    { path, branch: 'old', setup: 'none', port: expect.any(Number), block_ids: [] },
  ]);
});

test('a teardown that came with another set-up is not run, and nor is one whose folder has gone', async () => {
  const { tandem, repository, open, answer, settled } = await startProject({ setup: 'true' });
  const old = await open();
  await answer();
  await settled(old.id);
  commit(repository, 'tandem.json', JSON.stringify({ setup: 'echo DATABASE=own > .env', teardown }));
  const later = await open();
  await answer();
  await settled(later.id);
  git(old.path, 'merge', 'main');
  rmSync(later.path, { recursive: true });
  const close = async (pane: string) =>
    (await tandem.owner.delete(`panes/${pane}`, { remove_worktree: true })).worktree;
  expect(await close(old.pane)).toEqual({
    removed: true,
    warning: expect.stringContaining('another set-up'),
  });
  expect(await close(later.pane)).toEqual({
    removed: true,
    warning: expect.stringContaining('folder has gone'),
  });
  expect(textOf(tandem.home, 'torn')).toBeUndefined();
});

test('once its teardown has begun, neither what that leaves nor a Reopen keeps a worktree', async () => {
  const { tandem, open, answer, settled } = await startProject({
    setup: 'true',
    teardown: 'touch left; until [ -e ~/go ]; do sleep 0.05; done',
  });
  const { pane, id, path } = await open();
  await answer();
  await settled(id);
  const closing = tandem.owner.delete(`panes/${pane}`, { remove_worktree: true });
  await until(() => existsSync(join(path, 'left')), Boolean);
  expect((await tandem.owner.send('POST', 'panes/reopen')).body.error).toContain('is being removed');
  write(tandem.home, 'go');
  expect((await closing).worktree).toEqual({ removed: true });
});

test('an agent can remove only a worktree that it made', async () => {
  const { tandem, open, all } = await startProject({});
  const { pane, id } = await open();
  await tandem.owner.delete(`panes/${pane}`);
  const own = await tandem.openPane({ view: 'agent' });
  await tandem.owner.patch(`panes/${own}`, { teammate: true });
  const { block_id } = await tandem.agent(own).post('panes', { view: 'agent', worktree_id: id });
  await tandem.agent(own).delete(`panes/${block_id}`, { remove_worktree: true });
  expect(await all()).toHaveLength(1);
});

test('after a crash, a worktree that git had finished is listed, and one that it had not is taken back', async () => {
  const { tandem, repository, open, all } = await startProject({});
  for (const branch of ['whole', 'half']) await tandem.owner.delete(`panes/${(await open({ branch })).pane}`);
  await tandem.stop();
  const database = new Sqlite(join(tandem.dataFolder, 'tandem.db'));
  database.exec(`UPDATE worktrees SET set_up = '{"state": "none", "making": true}'`);
  database.close();
  rmSync(join(repository, '.git/worktrees/half/index'));
  await tandem.start();
  await until(
    () => tandem.services.worktreeRecords.unfinished,
    (left) => left.length === 0,
  );
  expect(await all()).toMatchObject([{ branch: 'whole' }]);
  expect(git(repository, 'branch', '--format=%(refname:short)')).toBe('main\nwhole');
});
