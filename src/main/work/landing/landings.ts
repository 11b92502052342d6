// Lands a worktree's work on its base.
import { existsSync } from 'node:fs';
import type { Output, ParsedInput } from '@shared/api';
import type { Landing } from '@shared/api/landing';
import { listNames } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { commitFiles } from '../../repository/git/commit';
import type { Git } from '../../repository/git/git';
import { checkoutAround } from '../../repository/git/repository';
import { land } from '../../repository/landing/land';
import { removeScratch } from '../../repository/landing/scratch';
import { targetOf } from '../../repository/landing/target';
import { contentsOf } from '../../repository/worktrees/changes';
import { realPath } from '../../repository/worktrees/folders';
import type { WorktreeRecords } from '../../repository/worktrees/records';
import type { Worktrees } from '../../repository/worktrees/worktrees';
import type { Common } from '../../storage/common';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import { folderGone } from '../../workspace/panes/folders';
import type { Occupancy } from '../occupancy';
import type { Runner } from '../runner';

export interface LandingsOptions extends Common<'store'> {
  git: Git;
  worktrees: Worktrees;
  worktreeRecords: WorktreeRecords;
  occupancy: Occupancy;
  runner: Runner;
}

export class Landings {
  /** It clears away the scratch checkouts that a crash left. */
  constructor(private readonly options: LandingsOptions) {
    for (const worktree of options.worktreeRecords.all) {
      const path = this.#scratchOf(worktree);
      if (existsSync(path))
        options.worktrees.inTurn(worktree, (folder) => removeScratch(folder, path)).catch(console.error);
    }
  }

  async outlook(worktree: WorktreeRecord): Promise<Output<'worktrees.landing'>> {
    const { git } = this.options;
    if (!existsSync(worktree.path)) throw folderGone(worktree.path);
    const [{ into, tip, commits, message, obstacle }, { changed }] = await Promise.all([
      targetOf(git, worktree),
      contentsOf(git, worktree.path),
    ]);
    return { into, tip, commits, message, obstacle, uncommitted: changed };
  }

  land(worktree: WorktreeRecord, request: ParsedInput<'worktrees.land'>): Promise<Landing> {
    return this.options.occupancy.hold(worktree, 'landed', () =>
      this.#land(worktree, request).catch((error: unknown) => {
        if (!(error instanceof RequestError)) throw error;
        return { landed: false, reason: error.message };
      }),
    );
  }

  #scratchOf(worktree: WorktreeRecord): string {
    return realPath(this.options.runner.fileOf(worktree, 'scratch'));
  }

  async #land(
    worktree: WorktreeRecord,
    { how, message, uncommitted, tip: expected }: ParsedInput<'worktrees.land'>,
  ): Promise<Landing> {
    const { git, store, worktrees, worktreeRecords } = this.options;
    const { path, branch } = worktree;
    if (!existsSync(path)) throw folderGone(path);
    const { operation, changed } = await contentsOf(git, path);
    if (operation) throw new RequestError(409, `It is in the middle of ${operation}.`);
    if (changed.length > 0 && !uncommitted)
      throw new RequestError(
        409,
        `It has uncommitted changes (${listNames(changed)}). Commit them, or set \`uncommitted\` to \`commit\` or \`leave\`.`,
      );
    if (changed.length > 0 && uncommitted === 'commit')
      await commitFiles(git, await checkoutAround(git, path), 'all', message ?? branch);
    return worktrees.inTurn(worktree, async (commonFolder) => {
      const target = await targetOf(git, worktree);
      const { into, tip } = target;
      if (expected && expected !== tip)
        throw new RequestError(409, 'Its commits have just changed. Look at them, and try again.');
      if (target.commits === 0 && tip === worktree.baseCommit)
        throw new RequestError(409, 'It has no commits to land.');
      const worded = message ?? (how === 'merge' ? `Merge branch '${branch}'` : target.message);
      const landing = await land(git, {
        ...target,
        message: worded,
        worktree,
        how,
        commonFolder,
        scratch: this.#scratchOf(worktree),
      });
      // A hook may have outlasted Tandem's quitting.
      if (landing.commit && store.database.open)
        worktreeRecords.update(worktree, { landed: { into, tip, commit: landing.commit } });
      return landing;
    });
  }
}
