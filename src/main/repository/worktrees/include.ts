// Copies the ignored files that `.worktreeinclude` names from the main checkout into a worktree. Nothing is overwritten,
// and no link is followed out of either folder.
import { constants, existsSync, type Stats } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { memoize, sumBy } from 'es-toolkit';
import { listNames, type Worktree } from '@shared/api/worktrees';
import { messageOf, RequestError } from '@shared/errors';
import { KIB, MIB } from '@shared/limits';
import { INCLUDE_FILE } from '@shared/project';
import { counted } from '@shared/wording';
import { tolerate } from '@system/errors';
import { isWithin } from '@system/paths';
import { renameWhenFree } from '@system/rename';
import type { Git } from '../git/git';
import { findFile, readText } from '../project/read';
import { CACHES } from './changes';
import { realPath } from './folders';

/** Room for a large `node_modules`. More is most likely a pattern that matches too much. */
export const COPY_LIMITS = { files: 100_000, bytes: 2 * KIB * MIB, patterns: 500 };
const GONE = ['ENOENT', 'ENOTDIR'];

/** For each file that was copied, what tells that it has not been changed since. */
export type Copies = Record<string, string>;

export interface Copying {
  copies: Copies;
  signal: AbortSignal;
  progress(step: string): void;
  /** A line for the set-up's output. */
  say(line: string): void;
  warn(text: string): void;
}

const stampOf = ({ size, mtimeMs, ino }: Stats): string => `${size} ${mtimeMs} ${ino}`;
const statOf = (path: string): Promise<Stats | undefined> => lstat(path).catch(tolerate(GONE));

export const includeFileOf = ({ repository, path }: Worktree): string | undefined =>
  findFile(repository, INCLUDE_FILE) ?? findFile(path, INCLUDE_FILE);

/** Spaces around a pattern, a leading `./` and Windows' separators would each make it match nothing. */
export function parsePatterns(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map((line) =>
      line
        .trimStart()
        // Only a run's first space may begin a match, or a long run would take the square of its length.
        .replace(/(?<=[^\s\\]|\\\s)\s+$/, '')
        .replaceAll(/\\(?=[\p{L}\p{N}._]|$)/gu, '/')
        .replace(/^(!?)\.\//, '$1/'),
    )
    .filter((line) => line !== '' && !line.startsWith('#'));
}

function patternsOf(file: string): string[] {
  try {
    const patterns = parsePatterns(readText(file).text);
    if (patterns.length > COPY_LIMITS.patterns)
      throw new Error(`it has over ${COPY_LIMITS.patterns} patterns`);
    return patterns;
  } catch (error) {
    throw new RequestError(409, `${INCLUDE_FILE} cannot be read (${messageOf(error)}).`);
  }
}

async function ignoredIn(git: Git, folder: string, names: readonly string[]): Promise<Set<string>> {
  const input = names.map((name) => `./${name}\0`).join('');
  const { output } = await git.attempt(folder, ['check-ignore', '--no-index', '--stdin', '-z'], input);
  return new Set(output.split('\0').map((name) => name.slice('./'.length)));
}

/** A cache is searched only if a pattern names it, since packages have `.env` files too. */
async function namedFiles(git: Git, repository: string, patterns: readonly string[]): Promise<string[]> {
  const listing = [
    'ls-files',
    '--others',
    '--ignored',
    '-z',
    ...patterns.map((pattern) => `--exclude=${pattern}`),
  ];
  const wanted = (name: string): boolean =>
    patterns.some((pattern) => pattern.includes(CACHES.exec(name)?.[2] ?? ''));
  // A name that ends in a slash is another repository.
  const found = (await git.run(repository, listing))
    .split('\0')
    .filter((name) => name && !name.endsWith('/') && wanted(name));
  const ignored = await ignoredIn(git, repository, found);
  return found.filter((name) => ignored.has(name));
}

function refuseTooMuch(amount: string): never {
  throw new RequestError(
    409,
    `${INCLUDE_FILE} names ${amount}, so nothing was copied. Name fewer, or have "setup" make them.`,
  );
}

/** False for a link that leads out of the repository. */
async function copyOne(
  { repository, path }: Worktree,
  name: string,
  link: boolean,
  named: ReadonlySet<string>,
): Promise<boolean> {
  const [source, copy] = [join(repository, name), join(path, name)];
  const target = link ? realPath(source) : source;
  if (!isWithin(repository, target) || (link && !existsSync(source))) return false;
  await mkdir(dirname(copy), { recursive: true });
  const inside = relative(repository, target);
  const staysLink =
    link && (named.has(inside) || existsSync(join(path, inside)) || !(await lstat(target)).isFile());
  // On Windows a link to a folder takes no special right only if it is a junction.
  const kind = staysLink && (await lstat(target)).isDirectory() ? 'junction' : 'file';
  if (staysLink) await symlink(relative(dirname(source), target), copy, kind);
  else {
    // A crash must not leave a part of a file, which the next try would take for the person's own.
    await copyFile(target, `${copy}.tandem-copy`, constants.COPYFILE_FICLONE);
    renameWhenFree(`${copy}.tandem-copy`, copy);
  }
  return true;
}

export async function copyIncluded(git: Git, worktree: Worktree, copying: Copying): Promise<void> {
  const { repository, path } = worktree;
  const file = includeFileOf(worktree);
  const patterns = file ? patternsOf(file) : [];
  if (patterns.length === 0) return;
  copying.progress('Looking for files to copy');
  const names = await namedFiles(git, repository, patterns);
  if (names.length > COPY_LIMITS.files) refuseTooMuch(`over ${COPY_LIMITS.files.toLocaleString('en')} files`);
  const files = new Map<string, Stats>();
  for (const name of names) {
    const stats = await statOf(join(repository, name));
    if (stats?.isFile() || stats?.isSymbolicLink()) files.set(name, stats);
  }
  if (sumBy([...files.values()], ({ size }) => size) > COPY_LIMITS.bytes)
    refuseTooMuch(`over ${COPY_LIMITS.bytes / KIB / MIB} GiB`);

  const isPlain = memoize((folder: string) => realPath(join(path, folder)) === join(path, folder));
  const reachable = [...files.keys()].filter((name) => isPlain(dirname(name)));
  const [ignored, named] = [await ignoredIn(git, path, reachable), new Set(reachable)];
  const [linked, exposed, copied]: [string[], string[], string[]] = [
    [...files.keys()].filter((name) => !named.has(name)),
    [],
    [],
  ];
  for (const [index, name] of reachable.entries()) {
    copying.signal.throwIfAborted();
    copying.progress(`Copying ${index + 1} of ${counted(reachable.length, 'file')}`);
    if (await statOf(join(path, name))) continue;
    if (!ignored.has(name)) exposed.push(name);
    else if (!(await copyOne(worktree, name, files.get(name)?.isSymbolicLink() ?? false, named)))
      linked.push(name);
    else {
      copying.copies[name] = stampOf(await lstat(join(path, name)));
      copied.push(name);
    }
  }
  if (copied.length > 0) copying.say(`Copied ${listNames(copied, 10)}`);
  const idle = patterns.filter(
    (pattern) =>
      !/^!|[*?[\\]/.test(pattern) &&
      !names.some((name) => `/${name}/`.includes(`/${pattern}/`.replaceAll(/\/+/g, '/'))),
  );
  if (names.length === 0 || idle.length > 0)
    copying.say(
      `${INCLUDE_FILE}: no ignored file in ${repository} matches ${listNames(names.length > 0 ? idle : patterns, 10)}`,
    );
  if (linked.length > 0)
    copying.warn(`Not copied, since a link leads out of the repository or to nothing: ${listNames(linked)}.`);
  if (exposed.length > 0)
    copying.warn(
      `Not copied, since this branch does not ignore it and it could be committed: ${listNames(exposed)}.`,
    );
}

/** Whether an ignored file or folder of a worktree holds nothing but copies that have not been changed. */
export async function onlyCopies(path: string, name: string, copies: Copies): Promise<boolean> {
  const stats = await statOf(join(path, name));
  if (!stats?.isDirectory()) return !stats || copies[name] === stampOf(stats);
  for (const child of await readdir(join(path, name)))
    if (!(await onlyCopies(path, `${name.replace(/\/$/, '')}/${child}`, copies))) return false;
  return true;
}
