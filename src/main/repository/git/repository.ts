// What git knows of a repository: the checkout around a directory, its branches and its worktrees.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { RequestError } from '@shared/errors';
import type { Git } from './git';

export interface Checkout {
  /** Its top folder. */
  path: string;
  /** The git folder that all of the repository's worktrees share. */
  commonFolder: string;
  /** Its own git folder, which has its index and HEAD. */
  gitFolder: string;
}

export interface ListedWorktree {
  path: string;
  /** Absent in a bare repository, and on a branch with no commits. */
  commit: string | undefined;
  /** Absent at a detached HEAD. */
  branch: string | undefined;
  locked: boolean;
}

export async function checkoutAround(git: Git, directory: string): Promise<Checkout> {
  const [top, common, own] = ['--show-toplevel', '--git-common-dir', '--absolute-git-dir'];
  const { ok, output, complaint } = await git.attempt(directory, ['rev-parse', top, common, own]);
  if (!ok && /not a git repository \(or any|must be run in a work tree/.test(complaint))
    throw new RequestError(400, `"${directory}" is not in a git repository.`);
  if (!ok) throw new RequestError(409, `Git failed: ${complaint}.`);
  // Git has no way to list paths that hold a line break, so those are asked for one by one.
  const lines = output.split('\n');
  const [path = '', commonFolder = '', gitFolder = ''] =
    lines.length === 3
      ? lines
      : await Promise.all([top, common, own].map((flag) => git.run(directory, ['rev-parse', flag])));
  return {
    path: resolve(path),
    commonFolder: resolve(realpathSync.native(directory), commonFolder),
    gitFolder: resolve(gitFolder),
  };
}

/** Each local branch's commit, by name. */
export async function listBranches(git: Git, directory: string): Promise<Map<string, string>> {
  const lines = await git.run(directory, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads']);
  const found = lines.matchAll(/^(\w+) refs\/heads\/([^\n]+)/gm);
  return new Map(Array.from(found, ([, commit = '', name = '']) => [name, commit]));
}

/** The main one comes first. One whose folder was deleted is listed until git prunes it. */
export async function listWorktrees(git: Git, directory: string): Promise<ListedWorktree[]> {
  const text = await git.run(directory, ['worktree', 'list', '--porcelain']);
  return text.split(/\n\n(?=worktree )/).map((entry) => ({
    path: resolve(/^worktree (.*?)\n(HEAD |bare)/s.exec(entry)?.[1] ?? ''),
    commit: /^HEAD (?!0+$)([\da-f]+)$/m.exec(entry)?.[1],
    branch: /^branch refs\/heads\/([^\n]+)/m.exec(entry)?.[1],
    locked: /^locked\b/m.test(entry),
  }));
}
