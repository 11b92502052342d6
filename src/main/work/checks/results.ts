// Which results of checks still hold. One holds only while the files are those that it ran on, and until Tandem has
// seen that they are, as after a start, it does not.
import { RequestError } from '@shared/errors';
import type { Git } from '../../repository/git/git';
import type { Common } from '../../storage/common';
import type { CheckRecord, WorktreeRecord } from '../../storage/database/worktree-store';
import { CheckedFiles } from './files';

/** An editor's save, or an agent's edit, is several writes. */
const SETTLE_MS = 200;

interface Followed {
  files: CheckedFiles;
  holding: readonly CheckRecord[];
  /** The last look that was asked for, and that one again while it has not begun. */
  last: Promise<void>;
  next?: Promise<void> | undefined;
  timer?: NodeJS.Timeout | undefined;
}

export class Results {
  readonly #followed = new Map<WorktreeRecord, Followed>();

  constructor(private readonly options: Common<'system' | 'changed'> & { git: Git }) {}

  holds(worktree: WorktreeRecord, record: CheckRecord): boolean {
    return this.#followed.get(worktree)?.holding.includes(record) ?? false;
  }

  filesOf(worktree: WorktreeRecord): CheckedFiles {
    return this.#of(worktree).files;
  }

  /** Resolves after a look at the files that began after this call. */
  verify(worktree: WorktreeRecord): Promise<void> {
    if (worktree.checks.length === 0) return Promise.resolve();
    const followed = this.#of(worktree);
    followed.next ??= followed.last.then(async () => {
      followed.next = undefined;
      const records = worktree.checks.filter(({ doubt }) => !doubt);
      // Files that cannot be listed, as when the folder has gone, are not those that anything ran on.
      followed.holding = await followed.files.matching(records).catch((error: unknown) => {
        if (!(error instanceof RequestError)) console.error(error);
        return [];
      });
      if (this.#followed.get(worktree) !== followed) followed.files.close();
      this.options.changed.emit();
    });
    followed.last = followed.next;
    return followed.next;
  }

  forget(worktree: WorktreeRecord): void {
    const followed = this.#followed.get(worktree);
    clearTimeout(followed?.timer);
    followed?.files.close();
    this.#followed.delete(worktree);
  }

  stop(): void {
    for (const worktree of this.#followed.keys()) this.forget(worktree);
  }

  #of(worktree: WorktreeRecord): Followed {
    const known = this.#followed.get(worktree);
    if (known) return known;
    const stirred = (): void => {
      followed.timer ??= setTimeout(() => {
        followed.timer = undefined;
        if (this.#followed.get(worktree) === followed) void this.verify(worktree);
      }, SETTLE_MS).unref();
    };
    const followed: Followed = {
      files: new CheckedFiles(this.options, worktree.path, stirred),
      holding: [],
      last: Promise.resolve(),
    };
    this.#followed.set(worktree, followed);
    return followed;
  }
}
