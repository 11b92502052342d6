import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../git/git';

/** Gives a new checkout its index and its `files`, and runs no `post-checkout` hook. */
export async function fillCheckout(
  git: Git,
  commonFolder: string,
  path: string,
  files = true,
): Promise<void> {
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
