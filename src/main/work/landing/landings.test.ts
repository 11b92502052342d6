import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startProject, textOf, writeScript } from '@test/support/repository/project';
import {
  commit,
  everythingIn,
  git,
  IDENTITY,
  makeRepository,
  write,
} from '@test/support/repository/repository';

/** The worktree has two commits, and main one that it lacks. */
async function startLanding() {
  const project = await startProject({});
  const { tandem, repository } = project;
  const worktree = await project.open({ branch: 'topic' });
  await project.settled(worktree.id);
  commit(worktree.path, 'first');
  commit(worktree.path, 'src/app.js', 'ours\n');
  commit(repository, 'elsewhere');
  return {
    ...project,
    ...worktree,
    land: (how: string, fields: object = {}) =>
      tandem.owner.post(`worktrees/${worktree.id}/land`, { how, ...fields }),
    /** All of the main checkout, and of git's lists of refs and checkouts. */
    everything: () => [
      everythingIn(repository).status,
      everythingIn(repository).files.filter(([name]) => !name!.includes('/.git/')),
      git(repository, 'for-each-ref'),
      git(repository, 'worktree', 'list'),
      existsSync(join(repository, '.git/MERGE_HEAD')),
    ],
  };
}

test.for([
  ['merge', ["Merge branch 'topic'", 'Write elsewhere'], 'pre-merge-commit commit-msg post-merge'],
  ['squash', ['Write first', 'Write elsewhere'], 'post-merge pre-commit commit-msg'],
  ['rebase', ['Write src/app.js', 'Write first'], 'pre-rebase post-merge'],
] as const)(
  '%s lands with its hooks, spares other work, and is not repeated',
  async ([how, subjects, hooks]) => {
    const { tandem, repository, id, pane, path, land, all } = await startLanding();
    for (const hook of ['pre-commit', 'pre-merge-commit', 'commit-msg', 'pre-rebase', 'post-merge'])
      writeScript(repository, `.git/hooks/${hook}`, `echo ${hook} >> ~/hooks`);
    write(repository, 'elsewhere', 'uncommitted\n');
    const tip = git(path, 'rev-parse', 'HEAD');
    expect((await tandem.agent(pane).send('POST', `worktrees/${id}/land`, { how })).status).toBe(403);
    const landing = await land(how);
    expect(landing).toEqual({ landed: true, commit: git(repository, 'rev-parse', 'main') });
    expect(git(repository, 'log', '-2', '--first-parent', '--format=%s').split('\n')).toEqual(subjects);
    expect(textOf(tandem.home, 'hooks')?.trim().replaceAll('\n', ' ')).toBe(hooks);
    expect([textOf(repository, 'src/app.js'), git(repository, 'status', '-s')]).toEqual([
      'ours\n',
      'M elsewhere',
    ]);
    expect(await land(how)).toEqual(landing);
    expect((await all())[0]!.landed).toEqual({ into: 'main', tip, commit: landing.commit });

    await tandem.owner.delete(`panes/${pane}`);
    expect(await tandem.owner.delete(`worktrees/${id}`)).toMatchObject({ removed: true });
    expect(git(repository, 'branch', '--list', 'topic')).toBe('');
  },
);

test('a conflict, a refusing hook or work in the way changes nothing, in each way of landing', async () => {
  const { repository, path, land, everything } = await startLanding();
  const refused = async (outcome: object, hows = ['merge', 'squash', 'rebase']) => {
    const before = everything();
    for (const how of hows) expect(await land(how), how).toMatchObject({ landed: false, ...outcome });
    expect(everything()).toEqual(before);
  };
  const because = (words: string) => ({ reason: expect.stringContaining(words) });
  git(repository, 'config', 'merge.autoStash', 'true');
  write(repository, 'src/app.js', 'mine\n');
  write(repository, 'first', 'untracked\n');
  write(path, '.env', 'theirs');
  git(path, 'add', '--force', '.env');
  git(path, 'commit', '-m', 'Add an ignored file');
  await refused(because('(.env, first, src/app.js)'));
  git(path, 'reset', '--hard', 'HEAD^');
  rmSync(join(repository, 'first'));
  git(repository, 'checkout', '.');

  write(repository, 'elsewhere', 'unstaged\n');
  writeScript(repository, '.git/hooks/commit-msg', 'echo No ticket >&2; exit 1');
  await refused(because('No ticket'), ['merge', 'squash']);
  rmSync(join(repository, '.git/hooks/commit-msg'));
  git(repository, 'add', '.');
  await refused(because('has staged changes'), ['merge', 'squash']);
  commit(repository, 'src/app.js', 'theirs\n');
  await refused({ conflicts: ['src/app.js'] });
});

test('uncommitted changes keep it from landing, until it is told to leave or commit them', async () => {
  const { repository, path, land } = await startLanding();
  write(path, 'late');
  expect(await land('squash')).toEqual({ landed: false, reason: expect.stringContaining('changes (late)') });
  await land('merge', { uncommitted: 'leave' });
  expect(textOf(repository, 'late')).toBeUndefined();
  await land('squash', { uncommitted: 'commit', message: 'Add the rest' });
  expect(git(repository, 'show', '--name-only', '--format=%s')).toBe('Add the rest\n\nlate');
});

test('it lands on its base while the main checkout is on another branch', async () => {
  const { repository, land } = await startLanding();
  git(repository, 'switch', '-c', 'mine');
  expect(await land('squash', { message: 'All of it' })).toMatchObject({ landed: true });
  expect(git(repository, 'log', '-1', '--format=%s', 'main')).toBe('All of it');
  expect([git(repository, 'branch', '--show-current'), textOf(repository, 'first')]).toEqual([
    'mine',
    undefined,
  ]);
  expect(git(repository, 'worktree', 'list').split('\n')).toHaveLength(2);
});

test("rebased commits have the name that the person's config gives this repository", async () => {
  const { tandem, repository, land } = await startLanding();
  write(tandem.home, 'at-work', '[user]\nemail = work@example.com\n');
  write(tandem.home, '.gitconfig', `${IDENTITY}[includeIf "gitdir:~/shop/"]\npath = at-work\n`);
  await land('rebase');
  expect(git(repository, 'log', '-1', '--format=%ce')).toBe('work@example.com');
  expect(existsSync(join(repository, '.git/tandem-scratch'))).toBe(false);
});

test('a hook that stages or formats files and then refuses costs no work in the main checkout', async () => {
  const { repository, land } = await startLanding();
  write(repository, 'elsewhere', 'mine\n');
  writeScript(repository, '.git/hooks/pre-commit', 'echo new > theirs; git add theirs; git add -u; exit 1');
  expect(await land('squash')).toEqual({ landed: false, reason: 'Git or a hook refused it.' });
  expect(git(repository, 'status', '-s')).toBe('M  elsewhere\nA  theirs');
  git(repository, 'reset');
  writeScript(repository, '.git/hooks/pre-commit', 'echo tidy >> first; exit 1');
  expect((await land('squash')).reason).toContain("that is in git's stash");
  expect(git(repository, 'status', '-s')).toBe('M elsewhere\n?? theirs');
  expect(git(repository, 'show', 'stash:first')).toBe('text\ntidy');
  git(repository, 'add', '--intent-to-add', 'theirs');
  expect((await land('merge')).reason).toContain('has staged changes');
});

test("with its base not checked out, the main checkout's hooks run, and a rebase of the base is not disturbed", async () => {
  const { repository, land } = await startLanding();
  git(repository, 'switch', '-c', 'mine');
  git(repository, 'config', 'core.hooksPath', 'node_modules/hooks');
  writeScript(repository, 'node_modules/hooks/commit-msg', 'echo No ticket >&2; exit 1');
  expect((await land('squash')).reason).toContain('No ticket');
  expect(() => git(repository, 'rebase', '--exec', 'false', 'main~1', 'main')).toThrow('git');
  expect(await land('rebase')).toEqual({ landed: false, reason: 'main is in the middle of a rebase.' });
});

test('commits that its review leaves out never land with it', async () => {
  const { tandem, repository, open, settled } = await startProject({});
  git(repository, 'switch', '--detach');
  commit(repository, 'a-colleagues');
  for (const name of ['main', 'release'])
    git(repository, 'update-ref', `refs/remotes/origin/${name}`, 'HEAD');
  git(repository, 'switch', 'main');
  for (const [base, reason] of [
    ['origin/main', 'main lacks 1 commit that this work started from'],
    ['origin/release', 'There is no local release'],
  ] as const) {
    const { id, path } = await open({ base });
    await settled(id);
    commit(path, 'own');
    expect(await tandem.owner.get(`worktrees/${id}/land`)).toMatchObject({
      commits: 1,
      message: 'Write own',
    });
    expect((await tandem.owner.post(`worktrees/${id}/land`, { how: 'squash' })).reason).toContain(reason);
  }
});

test('after a squash, later commits are not landed until they too are squashed or rebased, with no conflict', async () => {
  const { repository, path, land, all } = await startLanding();
  const seen = git(path, 'rev-parse', 'HEAD');
  await land('squash', { tip: seen });
  for (const how of ['squash', 'rebase']) {
    commit(path, 'src/app.js', `by ${how}\n`);
    expect((await all())[0]!.landed).toBeNull();
    expect((await land(how, { tip: seen })).reason).toContain('have just changed');
    expect(await land(how)).toMatchObject({ landed: true });
    expect(git(repository, 'show', '--name-only', '--format=%s')).toBe('Write src/app.js\n\nsrc/app.js');
    expect([textOf(repository, 'src/app.js'), git(repository, 'status', '-s')]).toEqual([`by ${how}\n`, '']);
  }
});

test("a file's own way of merging is used, and a submodule's commit comes along", async () => {
  const { tandem, repository, open, settled } = await startProject({});
  git(repository, 'submodule', 'add', makeRepository(join(tandem.home, 'library')), 'library');
  commit(repository, '.gitattributes', 'src/app.js merge=union\n');
  const { id, pane, path } = await open();
  await settled(id);
  write(path, 'library/new');
  expect((await tandem.owner.get(`panes/${pane}/review`)).note).toMatch(/^library: the files/);
  commit(join(path, 'library'), 'new');
  commit(path, 'src/app.js', 'ours\n');
  commit(repository, 'src/app.js', 'theirs\n');
  expect(await tandem.owner.post(`worktrees/${id}/land`, { how: 'merge' })).toMatchObject({ landed: true });
  git(repository, 'submodule', 'update', '--no-fetch');
  expect([textOf(repository, 'src/app.js'), textOf(repository, 'library/new')]).toEqual([
    'theirs\nours\n',
    'text\n',
  ]);
});
