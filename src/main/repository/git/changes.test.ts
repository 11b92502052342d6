import { existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { currentSystem } from '@system/system';
import { commit, git, makeRepository, write } from '@test/support/repository/repository';
import { scratchFolder } from '@test/support/system/scratch';
import { changesIn, LISTED_FILES } from './changes';
import { DIFF_LINES, DIFFED_BYTES, diffOf } from './diff';
import { Git } from './git';

function setUp() {
  const root = scratchFolder();
  const top = makeRepository(join(root, 'my 项目'));
  const runner = new Git(currentSystem({ HOME: root }), async () => ({
    PATH: process.env.PATH!,
    HOME: root,
  }));
  onTestFinished(() => runner.close());
  const changes = (directory = top) => changesIn(runner, directory);
  /** Each file's hunks, or the kind of file that has none. */
  const diffs = async (directory = top) => {
    const { base, files } = await changes(directory);
    const read = files.map(async (file) => {
      const untracked = file.change === 'untracked';
      const { kind, text } = await diffOf(runner, { ...file, top: directory, base, untracked });
      return [`${file.change} ${file.name}`, kind === 'text' ? text : kind];
    });
    return Object.fromEntries(await Promise.all(read));
  };
  return { root, top, runner, changes, diffs };
}

test("a branch shows its own commits and edits, and not the default branch's later ones", async () => {
  const { top, changes, diffs } = setUp();
  commit(top, 'old.txt', 'a\nb\nc\nd\n');
  const base = git(top, 'rev-parse', 'HEAD');
  commit(top, 'later.txt');
  git(top, 'checkout', '-b', 'work', base);
  git(top, 'mv', 'old.txt', 'new.txt');
  commit(top, ':(top)*\t"é"\n.txt', 'odd\n');
  write(top, 'new.txt', 'a\nb\nc\nd\ne\n');
  rmSync(join(top, 'src/app.js'));
  write(top, 'deep/-new', 'fresh\n');
  write(top, '.env');
  symlinkSync('.env', join(top, 'link'));
  const found = await changes(join(top, 'deep'));
  expect(found).toMatchObject({ top, branch: 'work', base, against: 'main', commits: [{ author: 'Test' }] });
  expect(found.files[1]).toMatchObject({ former: 'old.txt', lines: { added: 1, removed: 0 }, is_file: true });
  expect(await diffs()).toEqual({
    'added :(top)*\t"é"\n.txt': '@@ -0,0 +1 @@\n+odd',
    'renamed new.txt': '@@ -2,3 +2,4 @@ a\n b\n c\n d\n+e',
    'deleted src/app.js': '@@ -1 +0,0 @@\n-text',
    'untracked deep/-new': '@@ -0,0 +1,1 @@\n+fresh',
    'untracked link': '@@ -0,0 +1,1 @@\n+.env',
  });
  git(top, 'checkout', '--detach');
  expect(await changes()).toMatchObject({ branch: null, base, against: 'main' });
});

test("the default branch is compared with the remote's copy, or else with its last commit", async () => {
  const { root, top, changes } = setUp();
  expect(await changes()).toMatchObject({ branch: 'main', against: null, commits: [], files: [] });
  git(top, 'branch', '-m', 'stable');
  git(root, 'clone', top, 'clone');
  const clone = join(root, 'clone');
  commit(clone, 'unpushed');
  expect(await changes(clone)).toMatchObject({
    against: 'origin/stable',
    commits: [{ subject: 'Write unpushed' }],
  });
  git(clone, 'checkout', '-b', 'work');
  expect(await changes(clone)).toMatchObject({ against: 'stable', commits: [], files: [] });
});

test('no repository is said so, and one with no commits shows all that it has, up to a limit', async () => {
  const { root, top, changes, diffs } = setUp();
  await expect(changes(root)).rejects.toThrow('is not in a git repository');
  git(top, 'checkout', '--orphan', 'first');
  expect(await changes()).toMatchObject({ branch: 'first', head: null, against: null });
  expect((await diffs())['added src/app.js']).toBe('@@ -0,0 +1 @@\n+text');
  for (let index = 0; index < LISTED_FILES; index++) write(top, `many/${index}`);
  expect(await changes()).toMatchObject({ files: { length: LISTED_FILES }, more_files: 2 });
});

test('binary, huge and long files are bounded', async () => {
  const { top, runner, diffs } = setUp();
  for (const name of ['binary', 'huge']) write(top, name, name);
  commit(top, 'long');
  write(top, 'binary', '\0');
  write(top, 'huge', 'x\n'.repeat(DIFFED_BYTES));
  write(top, 'long', 'x\n'.repeat(DIFF_LINES * 2));
  expect(await diffs()).toMatchObject({ 'modified binary': 'binary', 'modified huge': 'huge' });
  const { text, cut } = await diffOf(runner, { top, base: git(top, 'rev-parse', 'HEAD'), name: 'long' });
  expect([text.split('\n').length, cut]).toEqual([DIFF_LINES, true]);
});

test("it runs no diff program or monitor of the user's, leaves the index alone, and ignores a mere touch", async () => {
  const { root, top, diffs } = setUp();
  write(top, '.gitattributes', '*.js diff=mine\n');
  commit(top, 'picture', '\0');
  const program = `touch '${join(root, 'ran')}'; true`;
  for (const name of ['diff.external', 'diff.mine.textconv', 'core.fsmonitor'])
    git(top, 'config', name, program);
  git(top, 'config', 'color.ui', 'always');
  for (const name of ['picture', '.gitignore']) utimesSync(join(top, name), 1, 1);
  write(top, 'src/app.js', 'edited\n');
  const index = readFileSync(join(top, '.git/index'));
  expect(await diffs()).toEqual({ 'modified src/app.js': '@@ -1 +1 @@\n-text\n+edited' });
  expect(readFileSync(join(top, '.git/index'))).toEqual(index);
  expect(existsSync(join(root, 'ran'))).toBe(false);
});
