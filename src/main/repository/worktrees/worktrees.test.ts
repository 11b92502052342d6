import { spawn } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Settings } from '@shared/settings/schema';
import { currentSystem } from '@system/system';
import { commit, git, makeRepository, write } from '@test/support/repository/repository';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { Worktrees } from './worktrees';

function setUp({ folder = '', env = {} } = {}) {
  const root = scratchFolder();
  const repository = makeRepository(join(root, 'my 项目'));
  const inUse: string[] = [];
  const worktrees = new Worktrees({
    system: currentSystem({ HOME: root }),
    settings: () => ({ 'worktrees.folder': folder }) as Settings,
    environment: () => Promise.resolve({ PATH: process.env.PATH!, HOME: root, ...env }),
    directoriesInUse: () => inUse,
  });
  const make = async (branch?: string, from = repository) =>
    (await worktrees.create(from, branch, '')).worktree;
  const branches = () => git(repository, 'for-each-ref', '--format=%(refname:short)', 'refs/heads');
  const expectUntouched = () => {
    expect(readdirSync(root)).toEqual(['my 项目']);
    expect(branches()).toBe('main');
    expect(git(repository, 'worktree', 'list')).not.toContain('\n');
  };
  return { root, repository, worktrees, inUse, make, branches, expectUntouched };
}

const refusal = (status: number, text: string) => ({ status, message: expect.stringContaining(text) });
const kept = (text: string) => ({ removed: false, reason: expect.stringContaining(text) });

describe('making a worktree', () => {
  test('it goes beside the repository, named after the hint, and removing it leaves no trace', async () => {
    const { root, repository, worktrees, expectUntouched } = setUp({ env: { GIT_DIR: '/nowhere' } });
    const hint = '修复 the login page, which is slow on every phone';
    const { worktree, cwd } = await worktrees.create(join(repository, 'src'), undefined, hint);
    const path = join(root, 'my 项目.worktrees', '修复-the-login-page-which-is-slow');
    expect(worktree).toEqual({ path, repository, branch: `tandem/${basename(path)}` });
    expect(cwd).toBe(join(path, 'src'));
    expect(git(cwd, 'branch', '--show-current')).toBe(worktree.branch);
    write(path, 'node_modules/left/index.js');
    expect(await worktrees.remove(worktree)).toEqual({ removed: true });
    expectUntouched();
  });

  test('calls at once get names of their own, and only one gets a name that both ask for', async () => {
    const { make, worktrees, expectUntouched } = setUp();
    const results = await Promise.allSettled([make(), make(), make(), make('same'), make('same')]);
    const made = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    expect(made.map(({ path }) => basename(path)).sort()).toEqual(['agent', 'agent-2', 'agent-3', 'same']);
    await Promise.all(made.map((worktree) => worktrees.remove(worktree)));
    expectUntouched();
  });

  test('it starts at the HEAD of another worktree, even a detached one, whose commits stay unmerged', async () => {
    const { make, worktrees } = setUp();
    const first = await make('first');
    git(first.path, 'switch', '--detach');
    commit(first.path, 'new.txt');
    const second = await make('second', first.path);
    expect(dirname(second.path)).toBe(dirname(first.path));
    expect(existsSync(join(second.path, 'new.txt'))).toBe(true);
    expect(await worktrees.remove(first)).toEqual(kept('1 unmerged commit'));
    expect(await worktrees.remove(second)).toEqual({ removed: true });
  });

  test('the setting chooses the place, and a folder that git does not track starts at the top', async () => {
    const { root, repository, worktrees } = setUp({ folder: '~/link/trees' });
    mkdirSync(join(root, 'real'));
    symlinkSync(join(root, 'real'), join(root, 'link'));
    mkdirSync(join(repository, 'scratch'));
    const { worktree, cwd } = await worktrees.create(join(repository, 'scratch'), 'fix/it', '');
    expect(cwd).toBe(join(root, 'real/trees/my 项目.worktrees/fix-it'));
    expect(await worktrees.remove(worktree)).toEqual({ removed: true });
  });

  test("a submodule's worktree goes outside the repository that holds it", async () => {
    const { root, repository, make, worktrees } = setUp();
    git(repository, 'submodule', 'add', repository, 'library');
    const worktree = await make('work', join(repository, 'library'));
    expect(worktree.path).toBe(join(root, 'library.worktrees/work'));
    expect(await worktrees.remove(worktree)).toEqual({ removed: true });
  });

  test('each refusal names its cause and leaves nothing behind', async () => {
    const { root, repository, make, expectUntouched } = setUp();
    for (const name of ['-f', '--detach', 'a b', 'a..b', 'x.lock', 'HEAD', '@', '@{-1}', 'a/'])
      await expect(make(name)).rejects.toMatchObject(refusal(400, 'not a valid name'));
    await expect(make('main')).rejects.toMatchObject(refusal(409, 'already exists'));
    await expect(make('main/x')).rejects.toMatchObject(refusal(409, 'beside the branch "main"'));
    await expect(make('x'.repeat(300))).rejects.toMatchObject(refusal(409, 'Git failed'));
    await expect(make('x', root)).rejects.toMatchObject(refusal(400, 'not in a git repository'));
    const empty = scratchFolder();
    git(empty, 'init');
    await expect(make('x', empty)).rejects.toMatchObject(refusal(409, 'no commits yet'));
    write(repository, '.git/hooks/post-checkout', '#!/bin/sh\ntouch litter\necho no tools >&2\nexit 1\n');
    chmodSync(join(repository, '.git/hooks/post-checkout'), 0o755);
    await expect(make('x')).rejects.toMatchObject(refusal(409, 'no tools'));
    expectUntouched();
  });

  test.each([
    [{ folder: 'trees' }, refusal(400, 'not an absolute path')],
    [{ folder: '~/my 项目/.gitignore/trees' }, refusal(409, 'a file is in the way')],
    [{ env: { PATH: '/nowhere' } }, refusal(409, 'Git is not installed')],
  ])('with %j it is refused', async (options, expected) => {
    const { make, expectUntouched } = setUp(options);
    await expect(make()).rejects.toMatchObject(expected);
    expectUntouched();
  });
});

describe('removing a worktree', () => {
  const hide = (flag: string) => (path: string) => {
    git(path, 'update-index', flag, 'src/app.js');
    write(path, 'src/app.js', 'edited');
  };
  const cases: Record<string, [string, (path: string, repository: string) => unknown]> = {
    'an edit': ['changes (src/app.js)', (path) => write(path, 'src/app.js', 'edited')],
    'a staged change': ['changes (src/app.js)', (path) => git(path, 'rm', 'src/app.js')],
    'an assume-unchanged edit': ['changes (src/app.js)', hide('--assume-unchanged')],
    'a skip-worktree edit': ['changes (src/app.js)', hide('--skip-worktree')],
    'an untracked file that config hides': [
      'changes (笔记.txt)',
      (path) => {
        git(path, 'config', 'status.showUntrackedFiles', 'no');
        write(path, '笔记.txt');
      },
    ],
    'an ignored file': ['ignored files (.env)', (path) => write(path, '.env')],
    'a commit that is only pushed': [
      '1 unmerged commit',
      (path) => {
        commit(path, 'a');
        git(path, 'update-ref', 'refs/remotes/origin/work', 'HEAD');
      },
    ],
    'a commit on its branch, which it has left': [
      '1 unmerged commit',
      (path) => {
        commit(path, 'a');
        git(path, 'switch', '--detach', 'main');
      },
    ],
    'a commit on a branch that it switched to': [
      '1 unmerged commit',
      (path) => {
        git(path, 'switch', '-c', 'other');
        commit(path, 'a');
      },
    ],
    'a rebase under way': [
      'a rebase',
      (path) => git(path, '-c', 'sequence.editor=echo break >', 'rebase', '-i', 'HEAD'),
    ],
    'a merge under way': [
      'a merge',
      (path, repository) => {
        git(repository, 'commit', '--allow-empty', '-m', 'Nothing');
        git(path, 'merge', '--no-ff', '--no-commit', 'main');
      },
    ],
    'a dirty submodule that config hides': [
      'changes (library)',
      (path, repository) => {
        git(path, 'submodule', 'add', repository, 'library');
        git(path, 'commit', '-m', 'Add a library');
        git(repository, 'merge', 'work');
        git(path, 'config', 'submodule.library.ignore', 'all');
        write(path, 'library/new.txt');
      },
    ],
    'a lock': ['locked', (path) => git(path, 'worktree', 'lock', path)],
  };
  test.each(Object.keys(cases))('one with %s is kept', async (name) => {
    const [reason, spoil] = cases[name]!;
    const { repository, make, worktrees, branches } = setUp();
    const worktree = await make('work');
    spoil(worktree.path, repository);
    expect(await worktrees.remove(worktree)).toEqual(kept(reason));
    expect(existsSync(join(worktree.path, '.gitignore'))).toBe(true);
    expect(branches()).toContain('work');
  });

  test('it goes once its commits are merged, here or on the remote, and no pane is in it', async () => {
    const { repository, make, worktrees, inUse, expectUntouched } = setUp();
    const [local, remote] = [await make('work'), await make('work-2')];
    commit(local.path, 'a');
    commit(remote.path, 'b');
    git(repository, 'merge', 'work');
    git(repository, 'update-ref', 'refs/remotes/origin/main', 'work-2');
    git(repository, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main');
    git(local.path, 'update-index', '--assume-unchanged', 'a');
    inUse.push(join(remote.path, 'src'));
    expect(await worktrees.remove(local)).toEqual({ removed: true });
    expect(await worktrees.remove(remote)).toEqual(kept('Another pane'));
    inUse.pop();
    expect(await worktrees.remove(remote)).toEqual({ removed: true });
    expectUntouched();
  });

  test('one deleted by hand is tidied away, but its unmerged branch stays', async () => {
    const { repository, make, worktrees, expectUntouched } = setUp();
    const worktree = await make('work');
    commit(worktree.path, 'a');
    rmSync(worktree.path, { recursive: true });
    expect(await worktrees.remove(worktree)).toEqual(kept('Its folder is gone, but it has 1 unmerged'));
    git(repository, 'merge', 'work');
    expect(await worktrees.remove(worktree)).toEqual({ removed: true });
    expect(await worktrees.remove(worktree)).toEqual({ removed: true });
    expectUntouched();
  });
});

test('through the API, a worktree outlasts a restart and goes only with the ignored files agreed to', async () => {
  const tandem = await startTandem();
  const cwd = makeRepository(join(tandem.home, 'shop'));
  expect(await tandem.owner.get('worktrees/source?cwd=~/shop/src')).toMatchObject({ branch: 'main' });
  const { block_id, worktree } = await tandem.owner.post('panes', { view: 'agent', cwd, branch: 'work' });
  const { path } = worktree;
  const neighbour = await tandem.openPane({ view: 'agent', cwd: path });
  write(path, '.env');
  await tandem.restart();
  const { owner } = tandem;
  const check = async (...block_ids: string[]) =>
    (await owner.post('worktrees/check', { block_ids })).worktrees;
  expect((await owner.send('POST', 'worktrees/remove', { path })).status).toBe(404);
  expect(await check(block_id)).toMatchObject([{ reason: 'Another pane is using it.' }]);
  expect(await check(block_id, neighbour)).toEqual([{ ...worktree, ignored: ['.env'] }]);
  expect(await owner.post('worktrees/remove', { path })).toEqual(kept('still open'));
  await owner.delete(`panes/${neighbour}`);
  expect(await owner.delete(`panes/${block_id}`, { remove_worktree: true })).toEqual({
    worktree: kept('.env'),
  });
  const server = spawn('sleep', ['600'], { cwd: path, stdio: 'ignore' });
  onTestFinished(() => void server.kill());
  expect(await owner.post('worktrees/remove', { path, keep: [server.pid] })).toEqual(kept('A process'));
  expect(await owner.post('worktrees/remove', { path, ignored: ['.env'] })).toEqual({ removed: true });
  expect(existsSync(path)).toBe(false);
});
