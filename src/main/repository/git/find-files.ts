// Finds a folder's files by parts of their paths, as a person types them.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { tolerate } from '@system/errors';
import { Pacer } from '@system/pacer';
import { UNREACHABLE } from '../files/browse';
import type { Git } from './git';

/** More than fit in a list that is read while typing. */
const FOUND_PATHS = 50;
/** Outside a repository nothing says what is ignored, so only this many of the nearest paths are known. */
const WALKED_PATHS = 20_000;
/** One list serves the keys of one word, and a file that is made meanwhile shows in the next. */
const FRESH_MS = 5000;

async function walk(folder: string): Promise<string[]> {
  const paths = [''];
  for (const path of paths) {
    if (paths.length > WALKED_PATHS) break;
    if (path !== '' && (!path.endsWith('/') || /(^|\/)(\.[^/]*|node_modules)\/$/.test(path))) continue;
    const entries = await readdir(join(folder, path), { withFileTypes: true }).catch(tolerate(UNREACHABLE));
    for (const entry of entries ?? []) paths.push(path + entry.name + (entry.isDirectory() ? '/' : ''));
  }
  return paths.slice(1);
}

async function withFolders(names: string): Promise<string[]> {
  const paths = new Set<string>();
  const pacer = new Pacer();
  for (const [file] of names.matchAll(/[^\0]+/g)) {
    for (let end = file.indexOf('/'); end !== -1; end = file.indexOf('/', end + 1))
      paths.add(file.slice(0, end + 1));
    paths.add(file);
    if (pacer.due) await pacer.giveWay();
  }
  return [...paths];
}

function isScatteredIn(path: string, query: string): boolean {
  let at = 0;
  for (const letter of query) if ((at = path.indexOf(letter, at) + 1) === 0) return false;
  return true;
}

/** Lower is better: the start of the path or its name, then a part of either, then letters in order. */
function rankOf(path: string, query: string): number | undefined {
  const name = path.slice(path.lastIndexOf('/', path.length - 2) + 1);
  if (path === query && query.endsWith('/')) return undefined;
  if (path.startsWith(query)) return path.length - name.length <= query.length ? 0 : 2;
  if (name.startsWith(query)) return 1;
  if (path.includes(query)) return name.includes(query) ? 3 : 4;
  return isScatteredIn(path, query) ? 5 : undefined;
}

export class FileFinder {
  #listed: { folder: string; paths: Promise<string[]> } | undefined;

  constructor(private readonly git: Git) {}

  async find(folder: string, query: string): Promise<string[]> {
    const wanted = query.toLowerCase().replace(/^\.\//, '');
    const best: { path: string; score: number }[] = [];
    const pacer = new Pacer();
    for (const path of await this.#pathsIn(folder)) {
      const rank = rankOf(path.toLowerCase(), wanted);
      const score =
        rank === undefined
          ? Infinity
          : rank * 10_000 + (rank === 0 ? Number(path.startsWith('.')) : path.length);
      if (score < (best[FOUND_PATHS - 1]?.score ?? Infinity)) {
        best.splice(best.findLastIndex((other) => other.score <= score) + 1, 0, { path, score });
        best.splice(FOUND_PATHS);
      }
      if (pacer.due) await pacer.giveWay();
    }
    return best.map(({ path }) => path);
  }

  #pathsIn(folder: string): Promise<string[]> {
    if (this.#listed?.folder === folder) return this.#listed.paths;
    const listed = { folder, paths: this.#list(folder) };
    this.#listed = listed;
    const forget = (): void => {
      if (this.#listed === listed) this.#listed = undefined;
    };
    listed.paths.then(() => setTimeout(forget, FRESH_MS).unref(), forget);
    return listed.paths;
  }

  async #list(folder: string): Promise<string[]> {
    const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
    // Without git, the folder is walked like any other.
    const listed = await this.git.attempt(folder, args).catch(() => undefined);
    return listed?.ok && listed.output ? withFolders(listed.output) : walk(folder);
  }
}
