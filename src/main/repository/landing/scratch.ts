// A checkout that lasts for one piece of work, so that a merge can be tried where it disturbs nobody. Git does not list
// it, so one that a crash leaves half made cannot upset `git fsck` or hold a branch.
import { hash } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Git } from '../git/git';
import { fillCheckout } from '../worktrees/fill';
import { removeEmpty } from '../worktrees/folders';

/** It is inside the repository's, so that the person's `includeIf` still chooses their name and signing key. */
const gitFolderOf = (commonFolder: string, path: string): string =>
  join(commonFolder, 'tandem-scratch', hash('sha256', path).slice(0, 16));

export async function removeScratch(commonFolder: string, path: string): Promise<void> {
  const gitFolder = gitFolderOf(commonFolder, path);
  for (const folder of [gitFolder, path]) await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  removeEmpty(dirname(gitFolder));
}

/** `head` is a commit's id, or `ref: ` and a branch's full name. */
export async function withScratch<T>(
  git: Git,
  { commonFolder, path, head, files }: { commonFolder: string; path: string; head: string; files: boolean },
  work: () => Promise<T>,
): Promise<T> {
  const gitFolder = gitFolderOf(commonFolder, path);
  await removeScratch(commonFolder, path);
  try {
    for (const folder of [path, gitFolder]) await mkdir(folder, { recursive: true });
    await writeFile(join(path, '.git'), `gitdir: ${gitFolder}\n`);
    await writeFile(join(gitFolder, 'commondir'), '../..\n');
    await writeFile(join(gitFolder, 'HEAD'), `${head}\n`);
    await fillCheckout(git, commonFolder, path, { files });
    return await work();
  } finally {
    await removeScratch(commonFolder, path);
  }
}
