// Which panes are in which worktree: those that were opened for it, and those whose directory is in it.
import { LOCAL } from '@shared/connection';
import { realPath } from '../repository/worktrees/folders';
import type { WorktreeRecords } from '../repository/worktrees/records';
import type { WorktreeRecord } from '../storage/database/worktree-store';
import type { Pane } from '../workspace/panes/pane';
import type { Panes } from '../workspace/panes/panes';

export class Members {
  /** Every change of state asks about every pane, so a directory is resolved once. */
  readonly #resolved = new WeakMap<Pane, { cwd: string; real: string }>();

  constructor(
    private readonly records: WorktreeRecords,
    private readonly panes: Panes,
  ) {}

  worktreeOf(pane: Pane): WorktreeRecord | undefined {
    const mayBeInOne = pane.record.connection === LOCAL && this.records.all.length > 0;
    return mayBeInOne ? this.records.around(this.#placeOf(pane)) : undefined;
  }

  /** Oldest first. */
  of({ path }: WorktreeRecord): Pane[] {
    return this.panes.all.filter(
      (pane) => this.#placeOf(pane).startsWith(path) && this.worktreeOf(pane)?.path === path,
    );
  }

  /** A shell names its directory as it was typed: through a link, as /tmp is on macOS, or in another case. */
  #placeOf(pane: Pane): string {
    const { worktree, cwd } = pane.record;
    if (worktree) return worktree.path;
    let known = this.#resolved.get(pane);
    if (known?.cwd !== cwd) this.#resolved.set(pane, (known = { cwd, real: realPath(cwd) }));
    return known.real;
  }
}
