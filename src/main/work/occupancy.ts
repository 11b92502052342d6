// A worktree is landed, pushed, discarded or removed by one call at a time.
import { RequestError } from '@shared/errors';
import type { Signal } from '@shared/signal';
import type { WorktreeRecord } from '../storage/database/worktree-store';

type Doing = 'landed' | 'pushed' | 'discarded' | 'restored' | 'removed';

export class Occupancy {
  readonly #doing = new Map<WorktreeRecord, Doing>();

  constructor(private readonly changed: Signal) {}

  isGoing(worktree: WorktreeRecord): boolean {
    return this.#doing.get(worktree) === 'removed' || this.#doing.get(worktree) === 'discarded';
  }

  async hold<T>(worktree: WorktreeRecord, doing: Doing, work: () => Promise<T>): Promise<T> {
    const other = this.#doing.get(worktree);
    if (other) throw new RequestError(409, `The worktree ${worktree.path} is being ${other}.`);
    this.#doing.set(worktree, doing);
    this.changed.emit();
    try {
      return await work();
    } finally {
      this.#doing.delete(worktree);
      this.changed.emit();
    }
  }
}
