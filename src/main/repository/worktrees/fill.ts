import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../git/git';

interface Filling {
  files?: boolean;
  /** For a checkout that Git for Windows will remove, which would delete git-crypt's keys through a junction. */
  copyKeys?: boolean;
}

/** Gives a new checkout its index and its `files`, and runs no `post-checkout` hook. */
export async function fillCheckout(
  git: Git,
  commonFolder: string,
  path: string,
  { files = true, copyKeys = false }: Filling,
): Promise<void> {
  // git-crypt looks for its keys in the checkout's own git folder, and checking out fails without them.
  const keys = join(commonFolder, 'git-crypt');
  if (existsSync(keys)) {
    const own = join(await git.run(path, ['rev-parse', '--absolute-git-dir']), 'git-crypt');
    if (copyKeys) cpSync(keys, own, { recursive: true });
    else symlinkSync(keys, own, 'junction');
  }
  await git.run(
    path,
    files ? ['reset', '--hard', '--quiet', '--no-recurse-submodules'] : ['read-tree', 'HEAD'],
  );
}
