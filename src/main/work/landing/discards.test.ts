import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DISCARD_DAYS } from '@shared/api/landing';
import { SERVER, startProject, textOf } from '@test/support/repository/project';
import { commit, everythingIn, git, makeRepository, write } from '@test/support/repository/repository';

async function startDiscarding(file: object = {}, prepare?: (repository: string) => void) {
  const project = await startProject(file);
  const { tandem } = project;
  prepare?.(project.repository);
  const worktree = await project.open({ branch: 'topic' });
  if (Object.keys(file).length > 0) await project.answer();
  await project.settled(worktree.id);
  return {
    ...project,
    ...worktree,
    discard: () => tandem.owner.post(`worktrees/${worktree.id}/discard`),
    restore: () => tandem.owner.post(`worktrees/${worktree.id}/restore`),
  };
}

test("a merge under way, staged, untracked and ignored files and a submodule's work outlast a prune", async () => {
  const { tandem, repository, pane, path, discard, restore, all } = await startDiscarding({}, (top) => {
    git(top, 'submodule', 'add', makeRepository(join(dirname(top), 'library')), 'library');
    git(top, 'commit', '-m', 'Add a library');
  });
  commit(join(path, 'library'), 'unpushed');
  write(path, 'library/untracked');
  commit(repository, 'src/app.js', 'theirs\n');
  commit(path, 'src/app.js', 'ours\n');
  expect(() => git(path, 'merge', 'main')).toThrow('git');
  write(path, 'twice', 'only ever staged\n');
  git(path, 'add', 'twice');
  for (const name of ['twice', 'untracked', '.env']) write(path, name, `private ${name}\n`);
  const before = everythingIn(path);
  const secret = git(path, 'hash-object', '.env');

  await discard();
  expect([existsSync(path), await all(), git(repository, 'branch', '--list', 'topic')]).toEqual([
    false,
    [],
    '',
  ]);
  expect((await tandem.owner.get('panes')).panes.map(({ block_id }) => block_id)).not.toContain(pane);
  expect(() => git(repository, 'cat-file', '-e', secret)).toThrow('git');
  expect(await discard()).toEqual({ not_kept: [] });
  git(repository, 'worktree', 'prune');
  git(repository, 'reflog', 'expire', '--expire=now', '--all');
  git(repository, 'gc', '--prune=now');
  await tandem.restart();

  expect(await restore()).toMatchObject({ path, branch: 'topic' });
  expect(everythingIn(path)).toEqual(before);
  expect(git(join(path, 'library'), 'log', '-1', '--format=%s')).toBe('Write unpushed');
  git(path, 'fsck', '--no-dangling');
  expect(git(repository, 'for-each-ref', 'refs/tandem')).toBe('');
});

test('it first names its teardown and caches, stops its services, and is set up again once restored', async () => {
  const { tandem, id, path, port, discard, restore, becomes } = await startDiscarding({
    setup: 'mkdir node_modules; touch node_modules/package; echo up >> ~/log',
    teardown: 'echo down >> ~/log',
    services: { web: SERVER },
  });
  await becomes(id, ({ listening }) => listening.includes(port));
  const { not_kept } = await tandem.owner.get(`worktrees/${id}/discard`);
  expect(not_kept.slice(0, 2)).toEqual([
    'Its teardown runs first, and cannot be undone: echo down >> ~/log',
    'Caches are deleted: node_modules/.',
  ]);
  expect(await discard()).toEqual({ not_kept });
  await expect(fetch(`http://127.0.0.1:${port}/`)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
  await restore();
  await tandem.openPane({ worktree_id: id });
  await becomes(id, ({ setup }) => setup === 'done');
  expect([textOf(tandem.home, 'log'), textOf(path, 'node_modules/package')]).toEqual(['up\ndown\nup\n', '']);
});

test('restoring overwrites neither a folder nor a branch that has taken its place', async () => {
  const { repository, path, discard, restore } = await startDiscarding();
  commit(path, 'work');
  await discard();
  git(repository, 'worktree', 'add', '-b', 'topic', path);
  await expect(restore()).rejects.toThrow(`Something else is at ${path} now`);
  git(repository, 'worktree', 'remove', path);
  expect(await restore()).toMatchObject({ branch: 'topic-restored' });
  expect(git(path, 'log', '-1', '--format=%s%d')).toBe('Write work (HEAD -> topic-restored)');
  expect(git(repository, 'rev-parse', 'topic')).toBe(git(repository, 'rev-parse', 'main'));
});

test('it is deleted for good after 30 days, and not before', async () => {
  const { tandem, repository, path, discard } = await startDiscarding();
  await discard();
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const after = async (days: number) => {
    vi.setSystemTime(Date.now() + days * 86_400_000);
    await tandem.restart();
    return (await tandem.owner.get('worktrees')).discarded;
  };
  expect(await after(DISCARD_DAYS - 1)).toMatchObject([{ branch: 'topic', path }]);
  expect(await after(1.1)).toEqual([]);
  expect([existsSync(dirname(path)), git(repository, 'for-each-ref', 'refs/tandem')]).toEqual([false, '']);
  expect(readdirSync(join(repository, '.git'))).not.toContain('tandem-discarded');
});

test('reopening its pane restores it', async () => {
  const { tandem, pane, path, discard, paneOf } = await startDiscarding();
  write(path, 'work');
  await discard();
  await tandem.owner.post('panes/reopen');
  expect([(await paneOf(pane)).worktree?.path, textOf(path, 'work')]).toEqual([path, 'text\n']);
});
