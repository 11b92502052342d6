// Where worktrees go on disk.
import { mkdirSync, realpathSync, rmdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { RequestError } from '@shared/errors';
import { errorCode, NO_SUCH_PATH, unless } from '@system/errors';
import { isWithin } from '@system/paths';
import type { Git } from '../git/git';

const CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  ENOTDIR: 'a file is in the way',
  EEXIST: 'a file is in the way',
};

/** The folder for all of one repository's worktrees. `setting` is `worktrees.folder`. */
export async function parentFolder(git: Git, main: string, setting: string, home: string): Promise<string> {
  const name = `${basename(main)}.worktrees`;
  if (!setting) return join(dirname(await outermost(git, main)), name);
  const chosen = setting.replace(/^~(?=$|[\\/])/, () => home);
  if (!isAbsolute(chosen))
    throw new RequestError(400, `worktrees.folder: "${setting}" is not an absolute path.`);
  return join(chosen, name);
}

/** Beside a submodule is inside its superproject, where a worktree would show as untracked files. */
async function outermost(git: Git, checkout: string): Promise<string> {
  const { output } = await git.attempt(checkout, ['rev-parse', '--show-superproject-working-tree']);
  return output ? outermost(git, output) : checkout;
}

/** Makes a folder and any missing above it, and gives the topmost that it made. */
export function makeFolder(path: string): string | undefined {
  try {
    return mkdirSync(path, { recursive: true });
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined) throw error;
    throw new RequestError(
      409,
      `Cannot make the folder "${path}" (${CAUSES[code] ?? code}); choose another place with the worktrees.folder setting.`,
    );
  }
}

/** Removes `folder` and those above it, up to and including `top`, wherever they are empty. */
export function removeEmpty(folder: string, top = folder): void {
  unless(['ENOTEMPTY', 'EEXIST', 'ENOENT', 'EACCES', 'EPERM', 'EBUSY', 'ENOTDIR'], () => rmdirSync(folder));
  if (folder !== top && isWithin(top, folder)) removeEmpty(dirname(folder), top);
}

/** With links followed as far as the path exists, which is how git spells it. */
export function realPath(path: string): string {
  const real = unless([...NO_SUCH_PATH, 'EACCES', 'EPERM'], () => realpathSync.native(path));
  return real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
}
