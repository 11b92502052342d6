// Hears of writes among the files that a scan counts, at no cost while there are none.
import { type FSWatcher, watch } from 'node:fs';
import { posix } from 'node:path';
import { errorCode } from '@system/errors';
import type { System } from '@system/system';
import { pathIn } from '../git/raw-names';
import type { Scan } from './scan';

/** Each takes one of the system's watches on Linux, which editors and dev servers need too. */
const WATCHED_FOLDERS = 5000;
/** How often files that cannot be watched are looked at. */
const UNWATCHED_MS = 15_000;

export class FileWatch {
  readonly #watchers = new Map<string, FSWatcher>();
  #ignored: ReadonlySet<string> = new Set();
  #timer: NodeJS.Timeout | undefined;

  /** `heard` gets no name when it is only time to look again. */
  constructor(
    private readonly system: System,
    private readonly top: string,
    private readonly heard: (name?: string) => void,
  ) {}

  /** Gives whether it watches a folder that it did not before, in which it may have missed something. */
  cover({ folders, ignored }: Scan): boolean {
    this.#ignored = ignored;
    if (this.#timer) return false;
    // On Linux, Node would watch a whole tree by walking it, ignored folders and all.
    const recursive = this.system.os !== 'linux';
    const fresh = [...(recursive ? [''] : folders)].filter((folder) => !this.#watchers.has(folder));
    if (fresh.length + this.#watchers.size > WATCHED_FOLDERS) this.#poll();
    else for (const folder of fresh) if (!this.#timer) this.#watch(folder, recursive);
    return fresh.length > 0;
  }

  close(): void {
    clearInterval(this.#timer);
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  #watch(folder: string, recursive: boolean): void {
    try {
      const watcher = watch(
        pathIn(this.top, folder),
        { recursive, persistent: false, encoding: 'latin1' },
        (_kind, file) =>
          this.#hear(posix.join(folder, recursive ? (file?.replaceAll('\\', '/') ?? '') : (file ?? ''))),
      );
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#poll()),
      );
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') this.#poll();
    }
  }

  #hear(name: string): void {
    // A folder that was removed and made again needs a new watch.
    if (this.system.os === 'linux') this.#watchers.get(name)?.close();
    this.#watchers.delete(name);
    for (let part = name; part !== '.'; part = posix.dirname(part)) if (this.#ignored.has(part)) return;
    this.heard(name);
  }

  #poll(): void {
    this.close();
    this.#timer = setInterval(this.heard, UNWATCHED_MS).unref();
  }
}
