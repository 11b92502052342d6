// Discards a worktree with all that is in it, in a way that can be undone for a month.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Output } from '@shared/api';
import { DISCARD_DAYS } from '@shared/api/landing';
import { listNames } from '@shared/api/worktrees';
import { messageOf, RequestError } from '@shared/errors';
import type { Git } from '../../repository/git/git';
import {
  branchToRestore,
  bringBack,
  deleteForGood,
  dropKeeper,
  prepareToPutAway,
  putAway,
  putAwayFolder,
  renameBranch,
  requireRoom,
} from '../../repository/landing/trash';
import { contentsOf } from '../../repository/worktrees/changes';
import type { WorktreeRecords } from '../../repository/worktrees/records';
import type { Worktrees } from '../../repository/worktrees/worktrees';
import type { Common } from '../../storage/common';
import type { DiscardRecord, WorktreeRecord } from '../../storage/database/worktree-store';
import type { PaneLifecycle } from '../../workspace/panes/lifecycle';
import type { Workspaces } from '../../workspace/panes/workspaces';
import type { Checks } from '../checks/checks';
import type { Members } from '../members';
import type { Occupancy } from '../occupancy';
import { type Removals, teardownOf } from '../removals';
import { commandsIn, type Runner } from '../runner';
import type { WorktreeServices } from '../services';
import type { SetUps } from '../set-ups';
import type { Trust } from '../trust';

export interface DiscardsOptions extends Common<'store' | 'notices'> {
  git: Git;
  worktrees: Worktrees;
  worktreeRecords: WorktreeRecords;
  workspaces: Workspaces;
  lifecycle: PaneLifecycle;
  members: Members;
  occupancy: Occupancy;
  runner: Runner;
  trust: Trust;
  setUps: SetUps;
  worktreeServices: WorktreeServices;
  checks: Checks;
  removals: Removals;
}

const DAY_MS = 86_400_000;
export const keptUntil = ({ atMs }: DiscardRecord): number => atMs + DISCARD_DAYS * DAY_MS;

export class Discards {
  /** Resolves when what a crash cut short has been finished. */
  readonly recovered: Promise<void>;
  readonly #timer = setInterval(() => void this.#tidy(), DAY_MS).unref();
  readonly #quitting = new AbortController();
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(private readonly options: DiscardsOptions) {
    this.recovered = this.#tidy();
  }

  /** Sentences that name what restoring would not bring back. */
  async notKept(worktree: WorktreeRecord): Promise<string[]> {
    const caches = await this.#cachesOf(worktree);
    const teardown = teardownOf(worktree).command?.text;
    const talking = this.options.members.of(worktree).some(({ record }) => record.view === 'agent');
    return [
      teardown && `Its teardown runs first, and cannot be undone: ${teardown}`,
      caches.length > 0 && `Caches are deleted: ${listNames(caches, 10)}.`,
      talking && 'Its conversations are closed. Reopen Closed Pane has them only until Tandem quits.',
    ].filter((sentence) => typeof sentence === 'string');
  }

  discard(worktree: WorktreeRecord): Promise<Output<'worktrees.discard'>> {
    return this.#hold(worktree, 'discarded', async () => {
      const { git, store, worktrees, worktreeRecords, notices } = this.options;
      if (store.temporary)
        throw new RequestError(409, "Tandem's database is not open, so this could not be undone.");
      const not_kept = await this.notKept(worktree);
      const prepare = (): Promise<DiscardRecord> =>
        worktrees.inTurn(worktree, (folder) => prepareToPutAway(git, folder, worktree));
      // A first time, so that nothing is closed or torn down if git would refuse.
      await prepare();
      const allowed = await this.#askForTeardown(worktree);
      await this.#close(worktree);
      const { command, warning: skipped } = teardownOf(worktree);
      const runs = command && command.digest === allowed;
      const unrun =
        skipped ?? (command && `The teardown of ${worktree.branch} was not run, because it was not allowed.`);
      const warning = runs ? await this.options.removals.tearDown(worktree, command.text) : unrun;
      if (warning && !runs) notices.post(`teardown ${worktree.id}`, 'warning', warning);

      const [caches, record] = [await this.#cachesOf(worktree), await prepare()];
      const { setUp } = worktree;
      const again = runs || (caches.length > 0 && setUp.state === 'done');
      worktreeRecords.update(worktree, {
        discarded: record,
        setUp: again ? { state: 'waiting', succeeded: setUp.succeeded } : setUp,
      });
      try {
        await this.#finish(worktree, record);
      } catch (error) {
        if (!existsSync(worktree.path)) throw error;
        worktreeRecords.update(worktree, { discarded: null });
        await dropKeeper(git, worktree, record.commonFolder);
        throw new RequestError(409, `${worktree.path} could not be moved away (${messageOf(error)}).`);
      }
      for (const name of caches)
        await rm(join(putAwayFolder(worktree), name), { recursive: true, force: true });
      return { not_kept, warning };
    });
  }

  restore(worktree: WorktreeRecord): Promise<void> {
    return this.#hold(worktree, 'restored', async () => {
      const { git, worktreeRecords } = this.options;
      const record = worktree.discarded;
      if (!record) return;
      if (record.stage === 'deleting')
        throw new RequestError(409, 'That worktree is being deleted for good.');
      if (record.stage === 'restoring') return this.#finish(worktree, record);
      await this.#finish(worktree, record);
      requireRoom(worktree, record);
      const branch = await branchToRestore(git, worktree, record);
      renameBranch(worktree, record, branch);
      const restoring = { ...record, stage: 'restoring' } as const;
      worktreeRecords.update(worktree, {
        discarded: restoring,
        branch,
        ownsBranch: worktree.ownsBranch || branch !== worktree.branch,
      });
      await this.#finish(worktree, restoring);
    });
  }

  deleteForGood(worktree: WorktreeRecord): Promise<void> {
    return this.#hold(worktree, 'removed', async () => {
      if (worktree.discarded?.stage !== 'discarded' && worktree.discarded?.stage !== 'deleting')
        throw new RequestError(409, 'That worktree is not wholly discarded. Restore it first.');
      const deleting = { ...worktree.discarded, stage: 'deleting' } as const;
      this.options.worktreeRecords.update(worktree, { discarded: deleting });
      await this.#finish(worktree, deleting);
    });
  }

  async quit(): Promise<void> {
    clearInterval(this.#timer);
    this.#quitting.abort();
    await Promise.allSettled([this.recovered, ...this.#underWay]);
  }

  #hold<T>(
    worktree: WorktreeRecord,
    doing: 'discarded' | 'restored' | 'removed',
    work: () => Promise<T>,
  ): Promise<T> {
    const held = this.options.occupancy
      .hold(worktree, doing, work)
      .finally(() => this.#underWay.delete(held));
    this.#underWay.add(held);
    return held;
  }

  async #cachesOf({ path }: WorktreeRecord): Promise<string[]> {
    return existsSync(join(path, '.git')) ? (await contentsOf(this.options.git, path)).caches : [];
  }

  /** Gives the digest of the teardown that is allowed. */
  async #askForTeardown(worktree: WorktreeRecord): Promise<string | undefined> {
    if (!teardownOf(worktree).command) return undefined;
    const allowed = await this.options.trust.obtain({
      repository: worktree.repository,
      commands: () => commandsIn(worktree),
      needs: ({ kind }) => kind === 'teardown',
      pane: () => this.options.members.of(worktree)[0],
      signal: this.#quitting.signal,
    });
    if (this.#quitting.signal.aborted) throw new RequestError(409, 'Tandem is quitting.');
    return typeof allowed === 'string' ? undefined : allowed[0]?.digest;
  }

  /** Resolves when all that ran in it has ended. */
  async #close(worktree: WorktreeRecord): Promise<void> {
    const { members, workspaces, lifecycle, setUps, worktreeServices, checks, runner } = this.options;
    const together = Map.groupBy(members.of(worktree), ({ id }) => workspaces.locate(id).workspace);
    await Promise.all([
      ...[...together.values()].map((panes) => lifecycle.close(panes)),
      setUps.stop(worktree),
      worktreeServices.suspend(worktree),
      checks.leave(worktree),
      runner.endAll(worktree),
    ]);
  }

  /** Carries out the stage that is on record. */
  async #finish(worktree: WorktreeRecord, record: DiscardRecord): Promise<void> {
    const { git, worktreeRecords } = this.options;
    if (record.stage === 'discarding') {
      await putAway(git, worktree, record);
      worktreeRecords.update(worktree, { discarded: { ...record, stage: 'discarded' } });
    } else if (record.stage === 'restoring') {
      await bringBack(git, worktree, record);
      await dropKeeper(git, worktree, record.commonFolder);
      worktreeRecords.update(worktree, { discarded: null });
    } else if (record.stage === 'deleting') {
      await deleteForGood(git, worktree, record);
      worktreeRecords.delete(worktree);
    }
  }

  async #tidy(): Promise<void> {
    for (const worktree of this.options.worktreeRecords.discarded) {
      const record = worktree.discarded;
      if (!record || this.#quitting.signal.aborted) continue;
      const due = record.stage === 'discarded' && Date.now() > keptUntil(record);
      if (due || record.stage !== 'discarded')
        await (
          due
            ? this.deleteForGood(worktree)
            : this.#hold(worktree, 'restored', () => this.#finish(worktree, record))
        ).catch(console.error);
    }
  }
}
