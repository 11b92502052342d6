// Which panes are in which worktree: those that were opened for it, and those whose directory is in it.
import { LOCAL } from '@shared/connection';
import type { WorktreeRecords } from '../repository/worktrees/records';
import type { WorktreeRecord } from '../storage/database/worktree-store';
import type { Pane } from '../workspace/panes/pane';
import type { Panes } from '../workspace/panes/panes';

export class Members {
  constructor(
    private readonly records: WorktreeRecords,
    private readonly panes: Panes,
  ) {}

  worktreeOf({ record }: Pane): WorktreeRecord | undefined {
    return record.connection === LOCAL ? this.records.around(record.worktree?.path ?? record.cwd) : undefined;
  }

  /** Oldest first. */
  of({ path }: WorktreeRecord): Pane[] {
    return this.panes.all.filter(
      (pane) =>
        (pane.record.worktree?.path ?? pane.record.cwd).startsWith(path) &&
        this.worktreeOf(pane)?.path === path,
    );
  }
}
