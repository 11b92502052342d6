import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../git/git';

/** Adds a checkout of `what` to a repository, and runs no `post-checkout` hook. Without `files`, it has only an index. */
export async function addCheckout(
  git: Git,
  commonFolder: string,
  path: string,
  what: readonly string[],
  files = true,
): Promise<void> {
  await git.run(commonFolder, ['worktree', 'add', '--quiet', '--no-checkout', path, ...what]);
  // git-crypt looks for its keys in the checkout's own git folder, and checking out fails without them.
  const keys = join(commonFolder, 'git-crypt');
  if (existsSync(keys))
    symlinkSync(
      keys,
      join(await git.run(path, ['rev-parse', '--absolute-git-dir']), 'git-crypt'),
      'junction',
    );
  await git.run(
    path,
    files ? ['reset', '--hard', '--quiet', '--no-recurse-submodules'] : ['read-tree', 'HEAD'],
  );
}
