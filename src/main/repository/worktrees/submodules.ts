// A worktree's submodules: filling them, and finding the commits that only they have.
import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { unless } from '@system/errors';
import type { Git } from '../git/git';

export const hasSubmodules = (path: string): boolean => existsSync(join(path, '.gitmodules'));

/**
 * Each is cloned from the main checkout's copy where that has the commit, which needs no network or login, and
 * otherwise from its own address. One that is filled already is left as it is.
 */
export async function fillSubmodules(
  git: Git,
  main: string,
  path: string,
  progress: (name: string) => void,
  signal: AbortSignal,
): Promise<void> {
  if (!hasSubmodules(path)) return;
  const { output } = await git.attempt(path, [
    'config',
    '--file',
    '.gitmodules',
    '-z',
    '--get-regexp',
    String.raw`^submodule\..*\.path$`,
  ]);
  for (const [, name = '', folder = ''] of output.matchAll(/submodule\.([^\n]*)\.path\n([^\0]*)\0/g)) {
    signal.throwIfAborted();
    const [theirs, ours] = [join(main, folder), join(path, folder)];
    const [, commit] =
      /^160000 (\w+)/.exec(
        await git.run(path, ['--literal-pathspecs', 'ls-files', '--stage', '--', folder]),
      ) ?? [];
    if (!commit) continue;
    // A clone that was cut short has its `.git` and nothing else.
    if (!unless(['ENOENT'], () => readdirSync(ours))?.some((entry) => entry !== '.git')) {
      progress(folder);
      const update = ['--literal-pathspecs', 'submodule', 'update', '--init', '--force', '--', folder];
      const near =
        existsSync(join(theirs, '.git')) &&
        !name.includes('=') &&
        (await git.attempt(theirs, ['cat-file', '-e', commit])).ok;
      const borrowing = near
        ? ['-c', 'protocol.file.allow=always', '-c', `submodule.${name}.url=${theirs}`]
        : [];
      await git.run(path, [...borrowing, ...update], undefined, signal);
      const origin =
        near && existsSync(join(ours, '.git'))
          ? await git.attempt(theirs, ['config', 'remote.origin.url'])
          : undefined;
      if (origin?.ok) await git.run(ours, ['config', 'remote.origin.url', origin.output]);
    }
    await fillSubmodules(git, theirs, ours, (inner) => progress(`${folder}/${inner}`), signal);
  }
}

/** The git folders under a `modules` folder. A submodule's name can have slashes, and it can have modules of its own. */
function gitFoldersIn(folder: string): string[] {
  if (existsSync(join(folder, 'HEAD'))) return [folder, ...gitFoldersIn(join(folder, 'modules'))];
  const entries = unless(['ENOENT', 'ENOTDIR'], () => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => gitFoldersIn(join(folder, name)));
}

/** The submodules, removed ones too, with a commit or a stash that neither their remote nor the main checkout's copy has. */
export async function submodulesWithWork(
  git: Git,
  commonFolder: string,
  gitFolder: string,
): Promise<string[]> {
  const modules = join(gitFolder, 'modules');
  const found: string[] = [];
  for (const folder of gitFoldersIn(modules)) {
    const name = relative(modules, folder);
    // Its own work tree may have gone, and git would refuse to run for that.
    const inside = (gitDir: string): string[] => [`--git-dir=${gitDir}`, `--work-tree=${gitDir}`];
    const own = await git.run(folder, [...inside(folder), 'rev-list', '--all', '--not', '--remotes']);
    const theirs =
      own &&
      (await git.attempt(
        folder,
        [...inside(join(commonFolder, 'modules', name)), 'cat-file', '--batch-check'],
        `${own}\n`,
      ));
    if (theirs && (!theirs.ok || /missing$/m.test(theirs.output))) found.push(name);
  }
  return found;
}
