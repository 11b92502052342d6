// A merge or the like that is under way in a checkout, and the files that it could not merge.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { uniq } from 'es-toolkit';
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

export async function conflictsIn(git: Git, top: string): Promise<string[]> {
  const entries = await git.names(top, [...LOOKING, 'ls-files', '--unmerged', '-z']);
  return uniq(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)));
}
