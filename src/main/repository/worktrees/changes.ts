// What a worktree's folder holds that no commit does, whatever git has been told to overlook.
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '@system/errors';
import { isWithin } from '@system/paths';
import { operationIn } from '../git/conflicts';
import type { Git } from '../git/git';

/** Overrides the settings that make `git status` show less than there is. */
export const SEE_EVERYTHING = [
  'status.showUntrackedFiles=normal',
  'core.fsmonitor=false',
  'core.untrackedCache=false',
].flatMap((setting) => ['-c', setting]);

/** Ignored files that tools make again, and nobody would miss. */
export const CACHES = /(^|\/)(node_modules|__pycache__|\.(pytest|mypy|ruff)_cache|\.DS_Store)(\/|$)/;
const SUBMODULE_MODE = '160000';

export interface Contents {
  /** Such as "a rebase", when one is under way. */
  operation: string | undefined;
  /** Staged, unstaged and untracked paths. */
  changed: string[];
  ignored: string[];
  /** The ignored files that nobody would miss. */
  caches: string[];
  gitFolder: string;
  /** Git removes a worktree that has some only by force. What they hold is in the other fields too. */
  submodules: boolean;
}

interface IndexEntry {
  /** Lower case for assume-unchanged, and `S` for skip-worktree. */
  tag: string;
  mode: string;
  object: string;
  name: string;
}

export async function contentsOf(git: Git, path: string): Promise<Contents> {
  const flags = ['--porcelain', '-z', '--no-renames', '--ignored=matching', '--ignore-submodules=none'];
  const [gitFolder, status, listing] = await Promise.all([
    git.run(path, ['rev-parse', '--absolute-git-dir']),
    git.run(path, [...SEE_EVERYTHING, 'status', ...flags]),
    git.run(path, ['ls-files', '-z', '-v', '--stage']),
  ]);
  const index = Array.from(
    listing.matchAll(/(\S) (\d+) (\w+) \d\t([^\0]+)\0/g),
    ([, tag = '', mode = '', object = '', name = '']) => ({ tag, mode, object, name }),
  );
  const lines = status.split('\0').filter(Boolean);
  const named = (ignored: boolean): string[] =>
    lines.filter((line) => line.startsWith('!!') === ignored).map((line) => line.slice('!! '.length));
  const holdsFiles = (name: string): boolean =>
    Boolean(unless(['ENOENT', 'ENOTDIR'], () => readdirSync(join(path, name)))?.length);
  const contents: Contents = {
    operation: operationIn(gitFolder),
    changed: [...new Set([...named(false), ...(await overlooked(git, path, index))])],
    ignored: named(true).filter((name) => !CACHES.test(name)),
    caches: named(true).filter((name) => CACHES.test(name)),
    gitFolder,
    submodules: existsSync(join(gitFolder, 'modules')),
  };
  for (const { name } of index.filter((entry) => entry.mode === SUBMODULE_MODE && holdsFiles(entry.name))) {
    const inner = existsSync(join(path, name, '.git')) ? await contentsOf(git, join(path, name)) : undefined;
    // A submodule whose git folder is somewhere else is a clone of the agent's own, or no repository at all.
    const clean = inner?.changed.length === 0 && isWithin(join(gitFolder, 'modules'), inner.gitFolder);
    if (!clean && !contents.changed.includes(name)) contents.changed.push(name);
    contents.operation ??= inner?.operation;
    contents.ignored.push(...(inner?.ignored.map((file) => `${name}/${file}`) ?? []));
  }
  return contents;
}

/** Edited files that the index says not to look at. One that is absent, as in a sparse checkout, holds nothing. */
async function overlooked(git: Git, path: string, index: IndexEntry[]): Promise<string[]> {
  const isFile = (name: string): boolean | undefined =>
    unless(['ENOENT', 'ENOTDIR'], () => lstatSync(join(path, name)))?.isFile();
  const files = index.filter(({ tag, name }) => /[a-zS]/.test(tag) && isFile(name));
  if (files.length === 0) return [];
  const input = files.map(({ name }) => `"${name.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`);
  const objects = (await git.run(path, ['hash-object', '--stdin-paths'], input.join(''))).split('\n');
  return files.filter(({ object }, position) => object !== objects[position]).map(({ name }) => name);
}
