// Removes a worktree: first makes sure that it can go, then runs the project's `teardown`, and then lets git remove it.
import { existsSync } from 'node:fs';
import { pick } from 'es-toolkit';
import type { Outlook, Removal } from '@shared/api/worktrees';
import { messageOf, RequestError } from '@shared/errors';
import { DEFAULT_PANE_SIZE } from '@shared/size';
import { errorCode } from '@system/errors';
import type { ProjectCommand } from '../repository/project/commands';
import type { WorktreeRecords } from '../repository/worktrees/records';
import { type RemovalRequest, usesWorktree, type Worktrees } from '../repository/worktrees/worktrees';
import type { Common } from '../storage/common';
import type { WorktreeRecord } from '../storage/database/worktree-store';
import type { PaneLifecycle } from '../workspace/panes/lifecycle';
import type { Pane } from '../workspace/panes/pane';
import type { Panes } from '../workspace/panes/panes';
import type { Workspaces } from '../workspace/panes/workspaces';
import type { Occupancy } from './occupancy';
import { commandsIn, type Runner } from './runner';
import type { SetUps } from './set-ups';
import type { Trust } from './trust';

export interface RemovalsOptions extends Common<'system' | 'notices'> {
  worktrees: Worktrees;
  worktreeRecords: WorktreeRecords;
  panes: Panes;
  workspaces: Workspaces;
  lifecycle: PaneLifecycle;
  occupancy: Occupancy;
  runner: Runner;
  setUps: SetUps;
  trust: Trust;
}

/** Dropping a database or a container takes seconds. Past this, it is stuck. */
const TEARDOWN_MS = 5 * 60_000;
/** Enough of a failed teardown's output to act on, in a banner. */
const COMPLAINT_CHARS = 300;
const IN_USE = 'Another pane is using it.';

/** A worktree that cannot be examined is kept. */
function reasonFrom(error: unknown): string {
  if (!(error instanceof RequestError) && errorCode(error) === undefined) throw error;
  return messageOf(error);
}

/**
 * The teardown to run, or why one that would be expected is not run. A copied `.env` may name the person's own database
 * until the very set-up that goes with the teardown has given the worktree another.
 */
export function teardownOf(worktree: WorktreeRecord): { command?: ProjectCommand; warning?: string } {
  const { succeeded } = worktree.setUp;
  const commands = commandsIn(worktree);
  const [setup, command] = ['setup', 'teardown'].map((wanted) =>
    commands.find(({ kind }) => kind === wanted),
  );
  if (!succeeded || !command) return {};
  const skipped = (cause: string): { warning: string } => ({
    warning: `The teardown of ${worktree.branch} was not run, because ${cause}.`,
  });
  if (!existsSync(worktree.path)) return skipped('its folder has gone');
  const paired = command.digest === succeeded.teardown || setup?.digest === succeeded.setup;
  return paired ? { command } : skipped('it belongs to another set-up than the one that ran there');
}

export class Removals {
  readonly #underWay = new Map<WorktreeRecord, Promise<Removal>>();
  /** Those whose teardown waits for an approval. */
  readonly #asking = new Map<WorktreeRecord, AbortController>();
  readonly #quitting = new AbortController();

  constructor(private readonly options: RemovalsOptions) {}

  /** What `remove` would find now, if the `closing` panes had closed. */
  async outlook(worktree: WorktreeRecord, closing: ReadonlySet<Pane>): Promise<Outlook> {
    const { worktrees, setUps } = this.options;
    const teardown = teardownOf(worktree).command?.text;
    const known = {
      ...pick(worktree, ['id', 'path', 'repository', 'branch']),
      keeps_branch: !worktree.ownsBranch,
      teardown,
    };
    try {
      const { reason, ignored } = await worktrees.assess(worktree, setUps.copiesOf(worktree));
      return { ...known, reason: reason ?? this.#inUse(worktree, closing), ignored };
    } catch (error) {
      const vanished = !existsSync(worktree.path) && !existsSync(worktree.repository);
      return { ...known, reason: vanished ? undefined : reasonFrom(error), ignored: [] };
    }
  }

  /** Ignored files keep it too, except for unchanged copies and the `expendable` ones that the person has been shown. */
  remove(worktree: WorktreeRecord, expendable: readonly string[] = [], tearDown = true): Promise<Removal> {
    const removal =
      this.#underWay.get(worktree) ??
      this.options.occupancy
        .hold(worktree, 'removed', () => this.#remove(worktree, expendable, tearDown))
        .catch((error: unknown) => ({ removed: false, reason: reasonFrom(error) }))
        .finally(() => this.#underWay.delete(worktree));
    this.#underWay.set(worktree, removal);
    return removal;
  }

  /** The person has gone back to the worktree, so a removal that waits for an approval is off. */
  callOff(worktree: WorktreeRecord): void {
    this.#asking.get(worktree)?.abort();
  }

  async quit(): Promise<void> {
    this.#quitting.abort();
    await Promise.allSettled(this.#underWay.values());
  }

  #inUse(worktree: WorktreeRecord, closing?: ReadonlySet<Pane>): string | undefined {
    const records = this.options.panes.all.filter((pane) => !closing?.has(pane)).map(({ record }) => record);
    if (records.some((record) => record.worktree?.path === worktree.path))
      return closing?.size ? IN_USE : 'Its pane is still open.';
    return existsSync(worktree.path) &&
      usesWorktree(
        worktree,
        records.map(({ cwd }) => cwd),
      )
      ? IN_USE
      : undefined;
  }

  async #remove(
    worktree: WorktreeRecord,
    expendable: readonly string[],
    tearDown: boolean,
  ): Promise<Removal> {
    const { worktrees, runner, setUps, trust } = this.options;
    const request: RemovalRequest = {
      copies: setUps.copiesOf(worktree),
      expendable,
      objection: () => this.#inUse(worktree),
    };
    const { command: teardown, warning: skipped } = tearDown ? teardownOf(worktree) : {};
    if (!request.objection()) await Promise.all([setUps.stop(worktree), runner.endAll(worktree)]);
    let warning = skipped;
    if (teardown) {
      const reason = worktrees.reasonToKeep(await worktrees.assess(worktree, request.copies), request);
      if (reason) return { removed: false, reason };
      // Read again, since git has taken a while.
      if (!trust.allows(teardown) || !commandsIn(worktree).some(({ digest }) => digest === teardown.digest)) {
        void this.#askThenRemove(worktree, expendable);
        return {
          removed: false,
          reason: 'Its teardown has changed, and waits for your approval. It goes once you have answered.',
        };
      }
      warning = await this.tearDown(worktree, teardown.text);
      request.expendable = 'all';
    }
    const reason = await worktrees.remove(worktree, request);
    if (reason) return { removed: false, reason, warning: teardown && warning };
    if (skipped) this.options.notices.post(`teardown ${worktree.id}`, 'warning', skipped);
    return { removed: true, warning };
  }

  /** Gives a warning if it fails. The worktree goes all the same, since the person has decided that. */
  async tearDown(worktree: WorktreeRecord, command: string): Promise<string | undefined> {
    const { runner, worktreeRecords, notices } = this.options;
    const output = runner.newOutput(worktree, 'teardown');
    // First, so that no crash can have it run twice.
    worktreeRecords.update(worktree, {
      setUp: {
        state: 'none',
        problem: 'This worktree is not set up any more, because its teardown has run.',
      },
    });
    const signal = AbortSignal.any([this.#quitting.signal, AbortSignal.timeout(TEARDOWN_MS)]);
    const failure = await runner.runToEnd(worktree, command, output, signal).then(
      (code) => code !== 0 && `failed, with exit code ${code}.`,
      (error: unknown) =>
        signal.aborted ? 'had not finished, and was stopped.' : `did not run. ${messageOf(error)}`,
    );
    await runner.endAll(worktree);
    if (!failure) return undefined;
    const warning =
      `The teardown of ${worktree.branch} ${failure} ${output.tail(0).text.trim().slice(-COMPLAINT_CHARS)}`.trim();
    notices.post(`teardown ${worktree.id}`, 'warning', warning);
    return warning;
  }

  /** Its own panes have closed, so the question goes in the pane where the person is, or in a new one. */
  async #askThenRemove(worktree: WorktreeRecord, expendable: readonly string[]): Promise<void> {
    const { trust, panes, workspaces, lifecycle, notices, system } = this.options;
    this.callOff(worktree);
    const off = new AbortController();
    this.#asking.set(worktree, off);
    const { id: workspace, tabs, activeTab } = workspaces.active;
    const focused = tabs.find(({ id }) => id === activeTab)?.focused;
    const cwd = system.canEnter(worktree.repository) ? worktree.repository : system.home;
    const pane =
      (focused && panes.find(focused)) ??
      lifecycle.open({ view: 'term', cwd, size: DEFAULT_PANE_SIZE, place: { workspace } });
    const answer = await trust.obtain({
      repository: worktree.repository,
      commands: () => commandsIn(worktree),
      needs: ({ kind }) => kind === 'teardown',
      pane: () => (panes.isOpen(pane) ? pane : undefined),
      signal: AbortSignal.any([off.signal, this.#quitting.signal]),
    });
    if (this.#asking.get(worktree) === off) this.#asking.delete(worktree);
    if (answer === 'withdrawn') return;
    await this.#underWay.get(worktree);
    const { reason } = await this.remove(worktree, expendable, answer !== 'denied');
    if (reason)
      notices.post(
        `teardown ${worktree.id}`,
        'warning',
        `The worktree ${worktree.path} was kept after all. ${reason}`,
      );
  }
}
