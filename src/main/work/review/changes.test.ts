import { readFileSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RECORDED_BYTES } from '@main/repository/review/snapshots';
import type { ReviewedFile } from '@shared/api/review';
import { pairDevice } from '@test/support/client';
import { startProject, writeScript } from '@test/support/repository/project';
import { commit, git, write } from '@test/support/repository/repository';
import { until } from '@test/support/wait';

async function startReview(fields?: object) {
  const project = await startProject({});
  const { tandem } = project;
  const worktree = await project.open(fields);
  await project.settled(worktree.id);
  const review = (scope = 'branch') => tandem.owner.get(`panes/${worktree.pane}/review?scope=${scope}`);
  return {
    ...project,
    ...worktree,
    review,
    names: async (scope?: string) => (await review(scope)).files.map(({ name }) => name),
    contentOf: ({ name, before, after }: ReviewedFile) =>
      tandem.owner.get(
        `panes/${worktree.pane}/review/file?${new URLSearchParams({ name, ...(before && { before }), ...(after && { after }) })}`,
      ),
  };
}

test('each scope has its own files, and looking writes nothing to the repository', async () => {
  const { tandem, repository, pane, path, review, names } = await startReview({
    view: 'term',
    provider: 'codex',
  });
  commit(repository, 'later-on-main');
  commit(path, 'committed');
  write(path, 'untracked');
  const untouched = () => [
    git(path, 'count-objects'),
    git(path, 'for-each-ref'),
    git(path, 'ls-files', '-s'),
  ];
  const before = untouched();
  expect(await names()).toEqual(['committed', 'untracked']);
  expect(await names('uncommitted')).toEqual(['untracked']);
  expect(await review('turn')).toMatchObject({ files: [], note: expect.stringContaining('No agent') });

  await tandem.owner.post(`panes/${pane}/review/looked`, { tree: (await review()).tree });
  write(path, 'before-the-turn');
  await tandem.owner.post(`panes/${pane}/status`, { status: 'working' });
  await review('turn');
  write(path, 'src/app.js', 'edited\n');
  await tandem.owner.post(`panes/${pane}/status`, { status: 'done' });
  await review('turn');
  write(path, 'after-the-turn');
  await tandem.restart();
  expect(await names('turn')).toEqual(['src/app.js']);
  expect(await names('unseen')).toEqual(['after-the-turn', 'before-the-turn', 'src/app.js']);
  expect(untouched()).toEqual(before);
});

test('a tick lasts across a commit and a restart, until its file changes', async () => {
  const { tandem, pane, path, review } = await startReview();
  write(path, 'new');
  const [{ name, after }] = (await review()).files;
  await tandem.owner.post(`panes/${pane}/review/viewed`, { name, after, viewed: true });
  commit(path, 'new');
  await tandem.restart();
  expect((await review()).files).toMatchObject([{ viewed: true }]);
  write(path, 'new', 'edited');
  expect((await review()).files).toMatchObject([{ viewed: false }]);
});

test('renames, odd names, other encodings, binary and huge files are each shown as what they are', async () => {
  const { path, review, contentOf } = await startReview();
  renameSync(join(path, 'src/app.js'), join(path, 'src/é "x"\n.js'));
  write(path, 'binary', '\0\x01\x02');
  write(path, 'bom.txt', '\ufeffGrüße\r\n');
  write(path, 'huge', '');
  truncateSync(join(path, 'huge'), RECORDED_BYTES + 1);
  const { files } = await review();
  expect(files.at(-1)).toMatchObject({ name: 'src/é "x"\n.js', former: 'src/app.js' });
  expect((await Promise.all(files.map(contentOf))).map(({ after }) => after)).toEqual([
    { kind: 'binary', text: '' },
    { kind: 'text', text: 'Grüße\r\n' },
    { kind: 'huge', text: '' },
    { kind: 'text', text: 'text\n' },
  ]);
});

test('a merge under way lists its conflicts first, and is committed only once they are resolved', async () => {
  const { tandem, repository, pane, path, review } = await startReview();
  commit(repository, 'src/app.js', 'theirs\n');
  write(path, 'a-file');
  commit(path, 'src/app.js', 'ours\n');
  expect(() => git(path, 'merge', 'main')).toThrow('git');
  expect(await review()).toMatchObject({
    operation: 'a merge',
    files: [
      { name: 'src/app.js', conflicted: true },
      { name: 'a-file', conflicted: false },
    ],
  });
  const finish = () => tandem.owner.post(`panes/${pane}/commit`, { message: 'Merge', files: ['src/app.js'] });
  await expect(finish()).rejects.toThrow('These files still conflict: src/app.js');
  write(path, 'src/app.js', 'both\n');
  await finish();
  expect(git(path, 'log', '-1', '--format=%p').split(' ')).toHaveLength(2);
});

test('a commit takes the chosen files alone, and one that a hook refuses leaves the index as it was', async () => {
  const { tandem, repository, pane, path } = await startReview();
  for (const name of ['*', 'staged', 'left']) write(path, name);
  git(path, 'add', 'staged');
  rmSync(join(path, 'src/app.js'));
  const status = git(path, 'status', '--short');
  const finish = () =>
    tandem.owner.post(`panes/${pane}/commit`, { message: '--amend $x', files: ['*', 'src/app.js'] });
  writeScript(repository, '.git/hooks/pre-commit', 'echo Not tidy >&2; exit 1');
  await expect(finish()).rejects.toThrow('Nothing was committed. Not tidy');
  expect(git(path, 'status', '--short')).toBe(status);
  rmSync(join(repository, '.git/hooks/pre-commit'));
  await finish();
  expect(git(path, 'show', '--name-only', '--no-renames', '--format=%s')).toBe('--amend $x\n\n*\nsrc/app.js');
  expect(git(path, 'status', '--short')).toBe('A  staged\n?? left');
});

test("a phone's review and comments never have an ignored file, or one outside the checkout", async () => {
  const { tandem, pane, path } = await startReview();
  expect(readFileSync(join(path, '.env'), 'utf8')).toContain('mine');
  symlinkSync(join(path, '.env'), join(path, 'link'));
  const { client: phone } = await pairDevice(tandem.owner, 'type');
  const { files } = await phone.get(`panes/${pane}/review`);
  expect(files.map(({ name }) => name)).toEqual(['link']);
  for (const file of [
    '.env',
    'link',
    '.git',
    '../../.bash_profile',
    join(tandem.home, '.bash_profile'),
    join(path, 'x'.repeat(300)),
  ])
    expect((await phone.send('POST', `panes/${pane}/comments`, { file, line: 1, text: 'x' })).status).toBe(
      400,
    );
});

test('checks run after a turn that changed the files, once that has been ticked', async () => {
  const { tandem, pane, id, path, answer, all, review } = await startReview({
    view: 'term',
    provider: 'codex',
  });
  const turn = async (text: string) => {
    await tandem.owner.post(`panes/${pane}/status`, { status: 'working' });
    await review('turn');
    write(path, 'tandem.json', text);
    await tandem.owner.post(`panes/${pane}/status`, { status: 'done' });
    await review('turn');
  };
  await turn('{"checks": {"test": "true"}}');
  await tandem.owner.post(`worktrees/${id}/checks/after-turns`, { enabled: true });
  await turn('{"checks": {"test": "true"}}');
  expect((await all())[0]!.checks).toMatchObject([{ state: 'not_run' }]);
  await turn('{ "checks": {"test": "true"} }');
  await answer();
  await until(all, ([worktree]) => worktree!.checks[0]!.state === 'passed');
});

test('a commit has what the review showed: an untracked file, a file and a folder that swap, and any name', async () => {
  const { tandem, pane, path, names } = await startReview();
  commit(path, 'file');
  commit(path, 'config');
  git(path, 'rm', '--cached', 'config');
  write(path, '.gitignore', '.env\nconfig\n');
  for (const name of ['file', 'src']) rmSync(join(path, name), { recursive: true });
  write(path, 'file/app.js', 'inside\n');
  symlinkSync('file', join(path, 'src'));
  writeFileSync(Buffer.from(`${path}/caf\xe9`, 'latin1'), 'Latin\n');
  const files = await names('uncommitted');
  expect(files).toEqual(['.gitignore', 'caf\ufffd', 'config', 'file', 'file/app.js', 'src', 'src/app.js']);
  await tandem.owner.post(`panes/${pane}/commit`, { message: 'All', files });
  expect([git(path, 'status', '-s'), git(path, 'ls-files', 'config')]).toEqual(['', '']);
});

test('a conflict that has no markers is not resolved by committing', async () => {
  const { tandem, repository, pane, path, review } = await startReview();
  rmSync(join(repository, 'src/app.js'));
  commit(repository, 'logo', '\0theirs');
  write(path, 'src/app.js', 'ours\n');
  commit(path, 'logo', '\0ours');
  expect(() => git(path, 'merge', 'main')).toThrow('git');
  write(path, 'unrelated');
  const { merge } = await review();
  expect(merge).toEqual({
    message: expect.stringMatching(/^Merge branch 'main'.*$/),
    files: ['logo', 'src/app.js'],
  });
  await expect(tandem.owner.post(`panes/${pane}/commit`, merge)).rejects.toThrow(
    'conflict: logo, src/app.js.',
  );
  git(path, 'add', 'logo', 'src/app.js');
  await tandem.owner.post(`panes/${pane}/commit`, (await review()).merge);
  expect([(await review()).operation, git(path, 'status', '-s')]).toEqual([undefined, '?? unrelated']);
});

test("a phone reads the versions that are in the review, and no others of the repository's", async () => {
  const { tandem, pane, path } = await startReview();
  commit(path, 'secret', 'once\n');
  const old = `100644 ${git(path, 'rev-parse', 'HEAD:secret')}`;
  commit(path, 'secret', 'gone\n');
  const { client: phone } = await pairDevice(tandem.owner);
  const [{ after }] = (await phone.get(`panes/${pane}/review`)).files;
  const status = async (version: string) =>
    (await phone.send('GET', `panes/${pane}/review/file?name=secret&after=${encodeURIComponent(version)}`))
      .status;
  expect([await status(after!), await status(old)]).toEqual([200, 404]);
});
