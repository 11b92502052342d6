// Works on a copy of a checkout's index, so that the person's own is neither locked nor changed.
import { existsSync, lstatSync, type Stats } from 'node:fs';
import { copyFile, rm, stat, utimes } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { memoize, partition } from 'es-toolkit';
import { tolerate, unless } from '@system/errors';
import { UNREACHABLE } from '../files/browse';
import type { Git } from './git';
import { pathIn } from './raw-names';

export async function withIndexCopy<T>(
  git: Git,
  gitFolder: string,
  copy: string,
  work: (git: Git) => Promise<T>,
): Promise<T> {
  try {
    // Git goes by the index's own time to tell which of its entries may be out of date.
    const own = await stat(join(gitFolder, 'index')).catch(tolerate(['ENOENT']));
    if (own) await copyFile(join(gitFolder, 'index'), copy);
    if (own) await utimes(copy, own.atime, own.mtime);
    return await work(git.with({ GIT_INDEX_FILE: copy }));
  } finally {
    await rm(copy, { force: true });
  }
}

/** Stages these files, named in Latin-1, as they are on disk. `settings` go before the command. */
export async function stageNames(
  git: Git,
  top: string,
  names: readonly string[],
  settings: readonly string[] = [],
): Promise<void> {
  // Git refuses a name that is behind a link or has become a folder, unless it is told that the name has gone.
  const kind = memoize((name: string): Stats | undefined =>
    unless(UNREACHABLE, () => lstatSync(pathIn(top, name))),
  );
  const linked = (folder: string): boolean =>
    folder !== '.' && (kind(folder)?.isSymbolicLink() === true || linked(posix.dirname(folder)));
  const [gone, there] = partition(
    names,
    (name) =>
      linked(posix.dirname(name)) ||
      (kind(name)?.isDirectory() === true && !existsSync(pathIn(top, `${name}/.git`))),
  );
  const update = async (flags: string[], some: string[]): Promise<unknown> =>
    some.length > 0 &&
    git.raw.run(top, [...settings, 'update-index', ...flags, '-z', '--stdin'], `${some.join('\0')}\0`);
  await update(['--force-remove'], gone);
  await update(['--add', '--remove', '--replace'], there);
}
