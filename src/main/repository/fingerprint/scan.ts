// Says exactly what a checkout's files are: all that git tracks or would track, in its submodules too. It reads the disk
// itself, because git overlooks an edit that keeps a file's size and time, and whatever its config or filters hide.
// Names are in Latin-1.
import { createHash, hash } from 'node:crypto';
import { type BigIntStats, createReadStream, existsSync } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { chunk } from 'es-toolkit';
import { errorCode, tolerate } from '@system/errors';
import { UNREACHABLE } from '../files/browse';
import { LOOKING } from '../git/diff';
import type { Git } from '../git/git';
import { pathIn, readable } from '../git/raw-names';

/** So many files are looked at together. Shells are served in between. */
const AT_ONCE = 64;
/** On some disks, two writes this close together leave the same time. */
const TIME_GRAIN_MS = 2000;

export interface Scan {
  /** For each file, what changes whenever it is written to. */
  stamps: Map<string, string>;
  digest: string;
  /** Those in which a file would count, with the top one as the empty name. */
  folders: Set<string>;
  /** The files and folders in those that do not count. */
  ignored: Set<string>;
}

const stampOf = (stats: BigIntStats): string =>
  `${stats.isFile() ? (stats.mode & 0o100n ? 'program' : 'file') : stats.isSymbolicLink() ? 'link' : 'other'} ${stats.ctimeMs} ${stats.ctimeNs} ${stats.mtimeNs} ${stats.size} ${stats.ino}`;

/** Those of these names that git would ignore. A folder's must end in a slash. */
export async function ignoredAmong(git: Git, top: string, names: readonly string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const input = names.map((name) => `./${name}\0`).join('');
  const { output } = await git.raw.attempt(top, ['check-ignore', '--no-index', '--stdin', '-z'], input);
  return new Set(output.split('\0').map((name) => name.slice('./'.length)));
}

async function addFiles(git: Git, top: string, within: string, scan: Scan): Promise<void> {
  const listing = [...LOOKING, 'ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const names = await git.raw.names(`${top}/${readable(within)}`, listing);
  for (const some of chunk([...new Set(names)], AT_ONCE))
    await Promise.all(
      some.map(async (listed) => {
        const name = within + listed.replace(/\/$/, '');
        const stats = await lstat(pathIn(top, name), { bigint: true }).catch(tolerate(UNREACHABLE));
        if (stats?.isDirectory()) {
          if (existsSync(pathIn(top, `${name}/.git`))) await addFiles(git, top, `${name}/`, scan);
        } else if (stats) {
          scan.stamps.set(name, stampOf(stats));
          for (let folder = posix.dirname(name); folder !== '.'; folder = posix.dirname(folder))
            scan.folders.add(folder);
        }
      }),
    );
}

/** Adds the folders that hold no file yet, and notes what is ignored. */
async function addFolders(git: Git, top: string, folders: readonly string[], scan: Scan): Promise<void> {
  const unknown: string[] = [];
  for (const folder of folders) {
    const entries = await readdir(pathIn(top, folder), { encoding: 'latin1', withFileTypes: true }).catch(
      tolerate(UNREACHABLE),
    );
    for (const entry of entries ?? []) {
      const name = posix.join(folder, entry.name);
      if (scan.stamps.has(name) || scan.folders.has(name)) continue;
      if (entry.isDirectory() && entry.name !== '.git') unknown.push(name);
      else scan.ignored.add(name);
    }
  }
  const ignored = await ignoredAmong(
    git,
    top,
    unknown.map((name) => `${name}/`),
  );
  for (const name of unknown) (ignored.has(`${name}/`) ? scan.ignored : scan.folders).add(name);
  const deeper = unknown.filter((name) => scan.folders.has(name));
  if (deeper.length > 0) await addFolders(git, top, deeper, scan);
}

export async function scanFiles(git: Git, top: string): Promise<Scan> {
  const scan: Scan = { stamps: new Map(), digest: '', folders: new Set(['']), ignored: new Set() };
  await addFiles(git, top, '', scan);
  await addFolders(git, top, [...scan.folders], scan);
  const names = [...scan.stamps.keys()].toSorted();
  scan.stamps = new Map(names.map((name) => [name, scan.stamps.get(name) ?? '']));
  scan.digest = hash('sha256', [...scan.stamps].join('\0'));
  return scan;
}

/** Digests the bytes of a checkout's files, and reads again only those that have been written to since. */
export class ContentDigests {
  #known = new Map<string, { stamp: string; digest: string }>();

  constructor(private readonly top: string) {}

  async of({ stamps }: Scan): Promise<string> {
    const whole = createHash('sha256');
    const known = new Map<string, { stamp: string; digest: string }>();
    for (const some of chunk([...stamps], AT_ONCE)) {
      const lines = some.map(async ([name, stamp]) => {
        const [kind = '', changedMs] = stamp.split(' ');
        const settled = Date.now() - Number(changedMs) > TIME_GRAIN_MS;
        const before = this.#known.get(name);
        const digest = before?.stamp === stamp ? before.digest : await this.#read(name, kind, stamp);
        if (settled) known.set(name, { stamp, digest });
        return `${name}\0${kind} ${digest}\0`;
      });
      whole.update((await Promise.all(lines)).join(''));
    }
    this.#known = known;
    return whole.digest('hex');
  }

  /** A file that cannot be read is known by its stamp. */
  async #read(name: string, kind: string, stamp: string): Promise<string> {
    const path = pathIn(this.top, name);
    try {
      if (kind === 'link') return await readlink(path, 'latin1');
      if (kind === 'other') return stamp;
      const digest = createHash('sha256');
      await pipeline(createReadStream(path), digest);
      return digest.digest('hex');
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      return stamp;
    }
  }
}
