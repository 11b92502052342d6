// A merge or the like that is under way in a checkout, and the files that it could not merge.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '@system/errors';
import { LOOKING } from './diff';
import type { Git } from './git';

/** By the file that marks each in a checkout's git folder. */
const OPERATIONS = {
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  sequencer: 'a cherry-pick or revert',
  BISECT_LOG: 'a bisect',
};

export function operationIn(gitFolder: string): string | undefined {
  return Object.entries(OPERATIONS).find(([file]) => existsSync(join(gitFolder, file)))?.[1];
}

/** For each file that conflicts, the mode and object of its stages: 1 is the base, 2 ours and 3 theirs. */
export async function unmergedIn(git: Git, top: string): Promise<Map<string, Map<string, string>>> {
  const found = new Map<string, Map<string, string>>();
  for (const entry of await git.names(top, [...LOOKING, 'ls-files', '--unmerged', '-z'])) {
    const [, version = '', stage = '', name = ''] = /^(\d+ \w+) (\d)\t(.*)$/s.exec(entry) ?? [];
    found.set(name, (found.get(name) ?? new Map<string, string>()).set(stage, version));
  }
  return found;
}

export async function conflictsIn(git: Git, top: string): Promise<string[]> {
  return [...(await unmergedIn(git, top)).keys()];
}

/** What is under way on a branch in any checkout, which git then lists as being on none. */
export function operationOn(commonFolder: string, branch: string): string | undefined {
  const linked = unless(['ENOENT'], () => readdirSync(join(commonFolder, 'worktrees'))) ?? [];
  const holder = [commonFolder, ...linked.map((name) => join(commonFolder, 'worktrees', name))].find(
    (folder) =>
      ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START'].some((file) => {
        const named = unless(['ENOENT', 'ENOTDIR'], () => readFileSync(join(folder, file), 'utf8').trim());
        return named === branch || named === `refs/heads/${branch}`;
      }),
  );
  return holder && operationIn(holder);
}
