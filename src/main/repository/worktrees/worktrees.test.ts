import { execFileSync, spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Settings } from '@shared/settings/schema';
import { Signal } from '@shared/signal';
import { currentSystem } from '@system/system';
import { commit, git, makeRepository, write } from '@test/support/repository/repository';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { openStore } from '../../storage/database/store';
import { Git } from '../git/git';
import { WorktreeRecords } from './records';
import { fillSubmodules } from './submodules';
import { Worktrees } from './worktrees';

function setUp({ folder = '', env = {}, windows = false } = {}) {
  const root = scratchFolder();
  const repository = makeRepository(join(root, 'my 项目'));
  const system = currentSystem({ HOME: root });
  const store = openStore(':memory:');
  onTestFinished(() => store.database.close());
  const tool = new Git(system, () => Promise.resolve({ PATH: process.env.PATH!, HOME: root, ...env }));
  onTestFinished(() => tool.close());
  const worktrees = new Worktrees({
    system: windows ? { ...system, os: 'windows' } : system,
    settings: () => ({ 'worktrees.folder': folder }) as Settings,
    git: tool,
    worktreeRecords: new WorktreeRecords(store, new Signal()),
  });
  const make = async (branch?: string, from = repository, more = {}) =>
    (await worktrees.create({ from, branch, ...more })).worktree;
  const remove = async (worktree: any, objection?: string) => {
    const reason = await worktrees.remove(worktree, {
      copies: {},
      expendable: [],
      objection: () => objection,
    });
    return { removed: !reason, reason };
  };
  const fill = (path: string) =>
    fillSubmodules(tool, repository, path, () => {}, new AbortController().signal);
  const branches = () => git(repository, 'for-each-ref', '--format=%(refname:short)', 'refs/heads');
  const expectUntouched = () => {
    expect(readdirSync(root)).toEqual(['my 项目']);
    expect(branches()).toBe('main');
    expect(git(repository, 'worktree', 'list')).not.toContain('\n');
  };
  return { root, repository, worktrees, make, remove, fill, branches, expectUntouched };
}

const refusal = (status: number, text: string) => ({ status, message: expect.stringContaining(text) });
const kept = (text: string) => ({ removed: false, reason: expect.stringContaining(text) });

describe('making a worktree', () => {
  test('it goes beside the repository, named after the hint, and removing it leaves no trace', async () => {
    const { root, repository, worktrees, remove, expectUntouched } = setUp({ env: { GIT_DIR: '/nowhere' } });
    const hint = '修复 the login page, which is slow on every phone';
    const { worktree, cwd } = await worktrees.create({ from: join(repository, 'src'), hint });
    const path = join(root, 'my 项目.worktrees', '修复-the-login-page');
    expect(worktree).toMatchObject({ path, repository, branch: `tandem/${basename(path)}`, base: 'main' });
    expect(cwd).toBe(join(path, 'src'));
    expect(git(cwd, 'branch', '--show-current')).toBe(worktree.branch);
    write(path, 'node_modules/left/index.js');
    expect(await remove(worktree)).toEqual({ removed: true });
    expectUntouched();
  });

  test('calls at once get names and ports of their own, and only one gets a name that both ask for', async () => {
    const { make, remove, expectUntouched } = setUp();
    const results = await Promise.allSettled([make(), make(), make(), make('same'), make('same')]);
    const made = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    expect(made.map(({ path }) => basename(path)).sort()).toEqual(['agent', 'agent-2', 'agent-3', 'same']);
    const ports = made.map(({ port }) => port).sort((a, b) => a - b);
    expect(ports.filter((port, index) => port - (ports[index - 1] ?? 0) >= 10)).toHaveLength(4);
    await Promise.all(made.map((worktree) => remove(worktree)));
    expectUntouched();
  });

  test("from another worktree it starts at main, or if asked at that one's HEAD, whose commits stay unmerged", async () => {
    const { make, remove } = setUp();
    const first = await make('first');
    git(first.path, 'switch', '--detach');
    commit(first.path, 'new.txt');
    const fresh = await make('fresh', first.path);
    expect(fresh).toMatchObject({ base: 'main', repository: first.repository });
    expect(existsSync(join(fresh.path, 'new.txt'))).toBe(false);
    const second = await make('second', first.path, { base: 'HEAD' });
    expect(dirname(second.path)).toBe(dirname(first.path));
    expect(existsSync(join(second.path, 'new.txt'))).toBe(true);
    expect(await remove(first)).toEqual(kept('1 unmerged commit'));
    expect(await remove(second)).toEqual({ removed: true });
  });

  test('the setting chooses the place, and a folder that git does not track starts at the top', async () => {
    const { root, repository, worktrees, remove } = setUp({ folder: '~/link/trees' });
    mkdirSync(join(root, 'real'));
    symlinkSync(join(root, 'real'), join(root, 'link'));
    mkdirSync(join(repository, 'scratch'));
    const { worktree, cwd } = await worktrees.create({ from: join(repository, 'scratch'), branch: 'fix/it' });
    expect(cwd).toBe(join(root, 'real/trees/my 项目.worktrees/fix-it'));
    expect(await remove(worktree)).toEqual({ removed: true });
  });

  test("a submodule's worktree goes outside the repository that holds it", async () => {
    const { root, repository, make, remove } = setUp();
    git(repository, 'submodule', 'add', repository, 'library');
    const worktree = await make('work', join(repository, 'library'));
    expect(worktree.path).toBe(join(root, 'library.worktrees/work'));
    expect(await remove(worktree)).toEqual({ removed: true });
  });

  test('a branch that exists, here or on a remote, is checked out and outlasts its worktree', async () => {
    const { repository, make, remove, branches } = setUp();
    git(repository, 'branch', 'mine');
    git(repository, 'remote', 'add', 'origin', repository);
    git(repository, 'update-ref', 'refs/remotes/origin/theirs', 'main');
    for (const checkout of ['mine', 'origin/theirs']) {
      const worktree = await make(undefined, repository, { checkout });
      expect(git(worktree.path, 'branch', '--show-current')).toBe(basename(checkout));
      commit(worktree.path, 'more');
      expect(await remove(worktree)).toEqual({ removed: true });
    }
    expect(branches()).toBe('main\nmine\ntheirs');
  });

  test("an unlocked git-crypt repository's files are readable, and its keys outlast the worktree", async () => {
    const { repository, make, remove } = setUp();
    git(repository, 'crypt', 'init');
    write(repository, '.gitattributes', 'secret.txt filter=git-crypt diff=git-crypt\n');
    commit(repository, 'secret.txt', 'the plain words\n');
    expect(git(repository, 'cat-file', 'blob', 'main:secret.txt')).toContain('GITCRYPT');
    const worktree = await make('work');
    expect(readFileSync(join(worktree.path, 'secret.txt'), 'utf8')).toBe('the plain words\n');
    expect(await remove(worktree)).toEqual({ removed: true });
    expect(existsSync(join(repository, '.git/git-crypt/keys/default'))).toBe(true);
  });

  test('submodules are filled with no need of their remotes, and keep it only for work of their own', async () => {
    const { repository, make, remove, fill } = setUp();
    const [library, inner] = ['library', 'inner'].map((name) => makeRepository(join(scratchFolder(), name)));
    git(library!, 'submodule', 'add', inner!, 'inner');
    git(library!, 'commit', '-m', 'Add the inner one');
    git(repository, 'submodule', 'add', library!, 'vendor/a library');
    git(repository, 'submodule', 'update', '--init', '--recursive');
    git(repository, 'commit', '-m', 'Add a library');
    for (const remote of [library!, inner!]) rmSync(remote, { recursive: true });
    const [clean, worked] = [await make('clean'), await make('worked')];
    for (const { path } of [clean, worked]) await fill(path);
    const filled = join(worked.path, 'vendor/a library');
    expect(existsSync(join(filled, 'inner/src/app.js'))).toBe(true);
    expect(git(filled, 'config', 'remote.origin.url')).toBe(library);
    expect(git(repository, 'config', 'submodule.vendor/a library.url')).toBe(library);
    git(filled, 'switch', '-c', 'idea');
    commit(filled, 'idea.txt');
    git(filled, 'switch', '--detach', 'HEAD~');
    expect(await remove(worked)).toEqual(kept('submodules with commits that are nowhere else'));
    expect(await remove(clean)).toEqual({ removed: true });
    expect(git(join(repository, 'vendor/a library'), 'status', '--short')).toBe('');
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
    await expect(make('x', repository, { base: 'nowhere' })).rejects.toMatchObject(
      refusal(400, '"nowhere" is not'),
    );
    await expect(make('x', repository, { base: '--all' })).rejects.toMatchObject(
      refusal(400, '"--all" is not'),
    );
    const existing = (checkout: string) => make(undefined, repository, { checkout });
    await expect(existing('nowhere')).rejects.toMatchObject(refusal(400, 'no branch "nowhere"'));
    await expect(existing('main')).rejects.toMatchObject(refusal(409, 'is checked out'));
    write(repository, '.git/info/attributes', '* filter=broken\n');
    git(repository, 'config', 'filter.broken.smudge', 'false');
    git(repository, 'config', 'filter.broken.required', 'true');
    await expect(make('x')).rejects.toMatchObject(refusal(409, 'filter'));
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
    const { repository, make, remove, branches } = setUp();
    const worktree = await make('work');
    spoil(worktree.path, repository);
    expect(await remove(worktree)).toEqual(kept(reason));
    expect(existsSync(join(worktree.path, '.gitignore'))).toBe(true);
    expect(branches()).toContain('work');
  });

  test('it goes once its commits are merged, here or on the remote, and no pane is in it', async () => {
    const { repository, make, remove, expectUntouched } = setUp();
    const [local, remote] = [await make('work'), await make('work-2')];
    commit(local.path, 'a');
    commit(remote.path, 'b');
    git(repository, 'merge', 'work');
    git(repository, 'update-ref', 'refs/remotes/origin/main', 'work-2');
    git(repository, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main');
    git(local.path, 'update-index', '--assume-unchanged', 'a');
    expect(await remove(local)).toEqual({ removed: true });
    expect(await remove(remote, 'Another pane is in it.')).toEqual(kept('Another pane'));
    expect(await remove(remote)).toEqual({ removed: true });
    expectUntouched();
  });

  test.each([
    ['squashed', ['merge --squash work', 'commit -m Squashed']],
    ['rebased', ['cherry-pick main..work']],
  ])('a branch that was %s into main counts as merged, until it gains more', async (_how, steps) => {
    const { repository, make, remove, expectUntouched } = setUp();
    const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n6\n${last}\n`;
    commit(repository, 'shared', lines('1', '7'));
    const worktree = await make('work');
    commit(worktree.path, 'a');
    commit(worktree.path, 'shared', lines('ours', '7'));
    commit(repository, 'shared', lines('1', 'theirs'));
    expect(await remove(worktree)).toEqual(kept('2 unmerged commits'));
    for (const step of steps) git(repository, ...step.split(' '));
    commit(repository, 'shared', 'All of it has changed since.\n');
    commit(worktree.path, 'a', '  text\n');
    expect(await remove(worktree)).toEqual(kept('unmerged'));
    git(worktree.path, 'reset', '--hard', 'HEAD~');
    expect(await remove(worktree)).toEqual({ removed: true });
    expectUntouched();
  });

  test('one deleted by hand is tidied away, but its unmerged branch stays', async () => {
    const { repository, make, remove, expectUntouched } = setUp();
    const worktree = await make('work');
    commit(worktree.path, 'a');
    rmSync(worktree.path, { recursive: true });
    expect(await remove(worktree)).toEqual(kept('Its folder is gone, but it has 1 unmerged'));
    git(repository, 'merge', 'work');
    expect(await remove(worktree)).toEqual({ removed: true });
    expect(await remove(worktree)).toEqual({ removed: true });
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
  const [{ id }] = (await owner.get('worktrees')).worktrees;
  const remove = (fields = {}) => owner.delete(`worktrees/${id}`, fields);
  expect((await owner.send('DELETE', 'worktrees/unknown')).status).toBe(404);
  expect(await check(block_id)).toMatchObject([{ reason: 'Another pane is using it.' }]);
  expect(await check(block_id, neighbour)).toEqual([
    { ...worktree, id, keeps_branch: false, ignored: ['.env'] },
  ]);
  expect(await remove()).toEqual(kept('still open'));
  await owner.delete(`panes/${neighbour}`);
  expect(await owner.delete(`panes/${block_id}`, { remove_worktree: true })).toEqual({
    worktree: kept('.env'),
  });
  const server = spawn('sleep', ['600'], { cwd: path, stdio: 'ignore' });
  onTestFinished(() => void server.kill());
  expect(await remove({ keep: [server.pid] })).toEqual(kept('A process'));
  expect(await remove({ ignored: ['.env'] })).toEqual({ removed: true });
  expect(existsSync(path)).toBe(false);
});

// This git stands in for Git for Windows, and a link with an absolute target for a junction.
test('on Windows, removing a worktree deletes nothing that a junction in it leads to', async () => {
  const tools = scratchFolder();
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const standIn = `#!/bin/sh
    for last; do :; done
    case "$*" in *'worktree remove'*) find "$last" worktrees -lname '/*' -exec find -H {} -type f -delete ';' ;; esac
    exec ${real} "$@"`;
  writeFileSync(join(tools, 'git'), standIn, { mode: 0o755 });
  const env = { PATH: `${tools}:${process.env.PATH}` };
  const { repository, worktrees, make } = setUp({ windows: true, env });
  write(repository, '.gitignore', 'node_modules\n');
  symlinkSync('.gitignore', join(repository, 'tracked'));
  git(repository, 'add', '.');
  git(repository, 'commit', '-m', 'Ignore the dependencies');
  const outside = ['node_modules/library/index.js', '.git/git-crypt/keys/default'];
  for (const name of outside) write(repository, name, 'kept');
  const worktree = await make('work');
  mkdirSync(join(worktree.path, 'node_modules'));
  symlinkSync(join(repository, 'node_modules/library'), join(worktree.path, 'node_modules/library'));

  const { ignored } = await worktrees.assess(worktree, {});
  await worktrees.remove(worktree, { copies: {}, expendable: ignored, objection: () => undefined });
  expect(existsSync(worktree.path)).toBe(false);
  expect(outside.filter((name) => !existsSync(join(repository, name)))).toEqual([]);
});
