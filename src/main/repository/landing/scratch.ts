// A checkout that lasts for one piece of work, so that a merge can be tried where it disturbs nobody.
import { rm } from 'node:fs/promises';
import type { Git } from '../git/git';
import { addCheckout } from '../worktrees/add';

/** A crash may have left one, even half made. */
export async function removeScratch(git: Git, commonFolder: string, path: string): Promise<void> {
  await rm(path, { recursive: true, force: true, maxRetries: 5 });
  await git.attempt(commonFolder, ['worktree', 'remove', '--force', '--force', path]);
}

export async function withScratch<T>(
  git: Git,
  { commonFolder, path, what, files }: { commonFolder: string; path: string; what: string[]; files: boolean },
  work: () => Promise<T>,
): Promise<T> {
  await removeScratch(git, commonFolder, path);
  try {
    await addCheckout(git, commonFolder, path, what, files);
    return await work();
  } finally {
    await removeScratch(git, commonFolder, path);
  }
}
