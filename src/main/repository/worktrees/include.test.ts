import { readdirSync, readFileSync, readlinkSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'iconv-lite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { currentSystem } from '@system/system';
import { commit, git, makeRepository, write } from '@test/support/repository/repository';
import { scratchFolder } from '@test/support/system/scratch';
import { Git } from '../git/git';
import { COPY_LIMITS, copyIncluded, onlyCopies } from './include';

function setUp() {
  const root = scratchFolder();
  const repository = makeRepository(join(root, 'shop'));
  commit(repository, '.gitignore', '.env*\nnode_modules/\nlocal/\n');
  const path = join(root, 'work');
  git(repository, 'worktree', 'add', path);
  const tool = new Git(currentSystem({ HOME: root }), () => Promise.resolve({ PATH: process.env.PATH! }));
  onTestFinished(() => tool.close());
  const copy = async (patterns: string | Buffer) => {
    writeFileSync(join(repository, '.worktreeinclude'), patterns);
    const told = { copies: {}, steps: [] as string[], lines: [] as string[], warnings: [] as string[] };
    await copyIncluded(
      tool,
      { repository, path, branch: 'work' },
      {
        copies: told.copies,
        signal: new AbortController().signal,
        progress: (step) => told.steps.push(step),
        say: (line) => told.lines.push(line),
        warn: (text) => told.warnings.push(text),
      },
    );
    return { ...told, names: Object.keys(told.copies).sort() };
  };
  return { root, repository, path, copy };
}

const CLEAN = '# Secrets\n.env*\n!.env.production\nlocal/clé.pem\nnotes.txt\n';

test.each<[string, string | Buffer]>([
  ['clean', CLEAN],
  ['with a mark, CRLF and spaces', `\ufeff${CLEAN.replaceAll('\n', ' \r\n ')}`],
  ['in UTF-16, with Windows paths', encode(`\ufeff${CLEAN.replace('local/', '.\\local\\')}`, 'utf-16le')],
])('a list that is %s copies the ignored files that it names, and no others', async (_how, patterns) => {
  const { repository, copy } = setUp();
  for (const name of [
    '.env',
    'src/.env.local',
    '.env.production',
    'local/clé.pem',
    'local/big.db',
    'notes.txt',
    'node_modules/left/.env',
  ])
    write(repository, name);
  const { names, steps, lines } = await copy(patterns);
  expect(names).toEqual(['.env', 'local/clé.pem', 'src/.env.local']);
  expect(steps.at(-1)).toBe('Copying 3 of 3 files');
  expect(lines.at(-1)).toContain('matches notes.txt');
});

test('no link is followed out of the repository, and nothing is overwritten or left to be committed', async () => {
  const { root, repository, path, copy } = setUp();
  write(root, 'outside/key', 'private');
  for (const name of ['.env', '.env.own', 'local/a', '.env.bare']) write(repository, name, 'theirs');
  symlinkSync(join(root, 'outside/key'), join(repository, '.env.out'));
  symlinkSync(join(repository, '.env'), join(repository, '.env.in'));
  symlinkSync(join(root, 'outside'), join(path, 'local'));
  write(path, '.env.own', 'ours');
  write(path, '.gitignore', '.env*\n!.env.bare\nlocal\n');
  const { names, warnings } = await copy('.env*\nlocal/\n');
  expect(names).toEqual(['.env', '.env.in']);
  expect(readlinkSync(join(path, '.env.in'))).toBe('.env');
  expect(readFileSync(join(path, '.env.own'), 'utf8')).toBe('ours');
  expect(readdirSync(join(root, 'outside'))).toEqual(['key']);
  expect(warnings).toEqual([
    expect.stringContaining('local/a, .env.out'),
    expect.stringContaining('committed: .env.bare'),
  ]);
});

test('as many files as the limit are copied, and one more is refused', async () => {
  const { repository, copy } = setUp();
  // The real number would take many seconds to make.
  vi.spyOn(COPY_LIMITS, 'files', 'get').mockReturnValue(2);
  for (const name of ['local/a', 'local/b']) write(repository, name);
  expect((await copy('local/')).names).toHaveLength(2);
  write(repository, 'local/c');
  await expect(copy('local/')).rejects.toThrow('names over 2 files');
});

test('too much is refused before anything is copied', async () => {
  const { repository, path, copy } = setUp();
  for (const name of ['.env', 'local/disk']) write(repository, name);
  truncateSync(join(repository, 'local/disk'), COPY_LIMITS.bytes);
  await expect(copy('.env\nlocal/')).rejects.toThrow('names over 2 GiB, so nothing was copied');
  await expect(copy('.env\n'.repeat(COPY_LIMITS.patterns + 1))).rejects.toThrow('over 500 patterns');
  expect(readdirSync(path)).not.toContain('.env');
});

test('a copy counts as one until it is changed, or gains a neighbour', async () => {
  const { repository, path, copy } = setUp();
  for (const name of ['.env', 'local/a']) write(repository, name);
  const { copies } = await copy('.env\nlocal/');
  const unchanged = () => Promise.all(['.env', 'local/'].map((name) => onlyCopies(path, name, copies)));
  expect(await unchanged()).toEqual([true, true]);
  write(path, '.env', 'edited');
  write(path, 'local/b');
  expect(await unchanged()).toEqual([false, false]);
});
