// One worktree's files, as its checks need to know them: what they are now, and whether they held still during a run.
import { existsSync } from 'node:fs';
import { ContentDigests, ignoredAmong, type Scan, scanFiles } from '../../repository/fingerprint/scan';
import { FileWatch } from '../../repository/fingerprint/watch';
import type { Git } from '../../repository/git/git';
import { pathIn, readable } from '../../repository/git/raw-names';
import type { Common } from '../../storage/common';
import type { CheckRecord } from '../../storage/database/worktree-store';

/** More files than this came and went during one run, and the rest are not told apart. */
const NOTED_NAMES = 10_000;
/** Enough to see an edit undone, without reading the files at each of an agent's writes for the rest of its turn. */
const LOOKS_WHEN_STALE = 10;

export class CheckedFiles {
  readonly #digests: ContentDigests;
  #watch: FileWatch | undefined;
  #looksLeft = 0;
  /** The names that were written to during the run that is under way. */
  #touched: Set<string> | undefined;

  /** `stirred` hears that they may have changed, while they are watched. */
  constructor(
    private readonly options: Common<'system'> & { git: Git },
    private readonly top: string,
    private readonly stirred: () => void,
  ) {
    this.#digests = new ContentDigests(top);
  }

  /** Those of these results that are for the files as they are. They are watched while one holds, and a while longer. */
  async matching(records: readonly CheckRecord[]): Promise<CheckRecord[]> {
    const scan = await scanFiles(this.options.git, this.top);
    const content = records.every(({ stamps }) => stamps === scan.digest)
      ? undefined
      : await this.#digests.of(scan);
    const found = records.filter((record) => record.stamps === scan.digest || record.content === content);
    if (found.length > 0) this.#looksLeft = LOOKS_WHEN_STALE;
    if (this.#looksLeft-- <= 0 && !this.#touched) this.close();
    else if (this.#cover(scan)) this.stirred();
    return found;
  }

  /** Runs a check. `changed` names the files that were written to meanwhile, even if they are now as they were. */
  async around<T>(
    run: () => Promise<T>,
  ): Promise<{ result: T; stamps: string; content: string; changed: string[] }> {
    const { git } = this.options;
    const touched = new Set<string>();
    this.#touched = touched;
    try {
      const before = await scanFiles(git, this.top);
      this.#cover(before);
      const content = await this.#digests.of(before);
      const result = await run();
      const after = await scanFiles(git, this.top);
      const names = new Set([...before.stamps.keys(), ...after.stamps.keys()]);
      const written = [...names].filter((name) => before.stamps.get(name) !== after.stamps.get(name));
      const gone = [...touched].filter((name) => !names.has(name) && !existsSync(pathIn(this.top, name)));
      // It is too late to tell which of them were folders.
      const ignored = await ignoredAmong(
        git,
        this.top,
        gone.flatMap((name) => [name, `${name}/`]),
      );
      const passing = gone.filter((name) => !ignored.has(name) && !ignored.has(`${name}/`));
      return { result, stamps: before.digest, content, changed: [...written, ...passing].map(readable) };
    } finally {
      this.#touched = undefined;
    }
  }

  close(): void {
    this.#watch?.close();
    this.#watch = undefined;
  }

  #cover(scan: Scan): boolean {
    this.#watch ??= new FileWatch(this.options.system, this.top, (name) => {
      if (name && this.#touched && this.#touched.size < NOTED_NAMES) this.#touched.add(name);
      this.stirred();
    });
    return this.#watch.cover(scan);
  }
}
