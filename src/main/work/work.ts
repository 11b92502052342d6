// Ties worktrees to their panes. A set-up starts with the first pane, services after the set-up, and agents after
// both. All that runs for a worktree stops with its last pane.
import { existsSync } from 'node:fs';
import { pick, uniq } from 'es-toolkit';
import type { Discarded, Effort, WorktreeSummary } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import type { WorkspaceId } from '@shared/ids';
import type { Signal } from '@shared/signal';
import type { Git } from '../repository/git/git';
import type { WorktreeRecords } from '../repository/worktrees/records';
import type { WorktreeRequest, Worktrees } from '../repository/worktrees/worktrees';
import type { WorktreeRecord } from '../storage/database/worktree-store';
import type { Inbox } from '../workspace/inbox/inbox';
import type { Pane } from '../workspace/panes/pane';
import type { Ports } from '../workspace/panes/ports';
import type { Workspaces } from '../workspace/panes/workspaces';
import type { Checks } from './checks/checks';
import { type Discards, keptUntil } from './landing/discards';
import type { PullRequests } from './landing/pull-requests';
import type { Members } from './members';
import type { Occupancy } from './occupancy';
import type { Removals } from './removals';
import type { Progress } from './review/progress';
import type { Turns } from './review/turns';
import type { Runner } from './runner';
import type { WorktreeServices } from './services';
import { holdsAgents, isUnderWay, type SetUps } from './set-ups';
import { release, type WaitingServices } from './waiting';

export interface WorkOptions extends WaitingServices {
  changed: Signal;
  git: Git;
  workspaces: Workspaces;
  inbox: Inbox;
  ports: Ports;
  worktrees: Worktrees;
  worktreeRecords: WorktreeRecords;
  members: Members;
  runner: Runner;
  setUps: SetUps;
  worktreeServices: WorktreeServices;
  removals: Removals;
  occupancy: Occupancy;
  checks: Checks;
  turns: Turns;
  progress: Progress;
  discards: Discards;
  pullRequests: PullRequests;
}

const SETTING_UP = 'Its worktree is being set up';
const ASKING = "Its worktree's commands wait for your approval, in another pane";

export class Work {
  /** Those that have had a pane since they last stopped. */
  readonly #awake = new Set<WorktreeRecord>();
  /** As of the last `refresh`, since building the state reads no disk. */
  readonly #gone = new WeakSet<WorktreeRecord>();
  #quitting = false;

  constructor(private readonly options: WorkOptions) {
    const { panes, setUps, worktreeServices, members, statuses } = options;
    panes.opened.on((pane) => this.#welcome(pane));
    // A shell may also leave a worktree with `cd`.
    for (const signal of [panes.deleted, panes.updated])
      signal.on(() => {
        for (const worktree of this.#awake)
          if (!this.#quitting && members.of(worktree).length === 0) this.#rest(worktree);
      });
    for (const worktree of options.worktreeRecords.unfinished) this.#recover(worktree).catch(console.error);
    worktreeServices.started.on(({ worktree, name }) => {
      for (const pane of members.of(worktree))
        if (statuses.reported(pane).message?.startsWith(`The service ${name} `)) statuses.set(pane, 'idle');
    });
    options.turns.changedFiles.on((worktree) => void options.checks.afterTurn(worktree).catch(console.error));
    setUps.moved.on(({ worktree, ready }) => void this.#follow(worktree, ready));
    worktreeServices.died.on(({ worktree, message }) => {
      const [first] = members.of(worktree);
      if (first) options.inbox.add(first, 'service', 'failed', message);
      // What an agent is doing, or asking, matters more. The service's own row says it all the same.
      for (const pane of members.of(worktree))
        if (!['working', 'needs_input'].includes(statuses.reported(pane).status))
          statuses.set(pane, 'failed', message, { aside: true });
    });
  }

  /** Its set-up starts when a pane is opened in it. */
  async make(
    request: WorktreeRequest,
    effort: Pick<Effort, 'task' | 'provider' | 'model'> = {},
  ): ReturnType<Worktrees['create']> {
    const made = await this.options.worktrees.create(request);
    this.options.worktreeRecords.update(made.worktree, { effort: { ...effort, worked_ms: 0 } });
    await this.options.setUps.plan(made.worktree);
    return made;
  }

  /** Reads again what may have changed on disk. */
  refresh(worktree: WorktreeRecord): void {
    const was = this.#gone.delete(worktree);
    if (!existsSync(worktree.path)) this.#gone.add(worktree);
    if (was !== this.#gone.has(worktree)) this.options.changed.emit();
    this.options.worktreeServices.reread(worktree);
  }

  /** For a call that would start something in it. */
  requireUsable(worktree: WorktreeRecord): void {
    if (this.options.occupancy.isGoing(worktree))
      throw new RequestError(409, `The worktree ${worktree.path} is being removed.`);
  }

  /** A service needs a pane to end with, and a set-up one to ask in. */
  requirePane(worktree: WorktreeRecord): void {
    this.requireUsable(worktree);
    if (this.options.members.of(worktree).length === 0)
      throw new RequestError(409, 'That worktree has no pane; open one in it first.');
    this.#awake.add(worktree);
  }

  /** One whose workspace has closed is listed in another that has its repository, or else in the first. */
  workspaceOf({ workspaceId, repository }: WorktreeRecord): WorkspaceId {
    const { all, active } = this.options.workspaces;
    return (
      all.find(({ id }) => id === workspaceId) ??
      all.find(({ folder }) => folder === repository) ??
      all[0] ??
      active
    ).id;
  }

  summaryOf(worktree: WorktreeRecord): WorktreeSummary {
    const { members, ports, runner, setUps, worktreeServices, occupancy, checks } = this.options;
    const { state, problem, exitCode, startedMs, warnings = [] } = worktree.setUp;
    const seen = this.options.progress.of(worktree.path);
    const block_ids = members.of(worktree).map(({ id }) => id);
    const listening = [
      ...block_ids.flatMap((id) => ports.ofPane(id)),
      ...runner.markersOf(worktree).flatMap((marker) => ports.under(marker)),
    ];
    return {
      ...pick(worktree, ['id', 'path', 'repository', 'branch', 'base', 'port', 'effort']),
      landed: seen && seen.head !== worktree.landed?.tip ? null : worktree.landed,
      changes: seen?.counts ?? null,
      workspace_id: this.workspaceOf(worktree),
      listening: uniq(listening).sort((a, b) => a - b),
      setup: state,
      setup_step: state === 'running' ? setUps.stepOf(worktree) : undefined,
      setup_started_ms: startedMs,
      setup_exit_code: exitCode,
      problem: this.#gone.has(worktree) ? 'Its folder has gone.' : problem,
      holds_agents: holdsAgents(worktree),
      warnings,
      removing: occupancy.isGoing(worktree),
      services: worktreeServices.summaries(worktree),
      checks: checks.summaries(worktree),
      checks_after_turns: checks.runsAfterTurns(worktree),
      pull_request: worktree.pullRequest,
      block_ids,
    };
  }

  get discarded(): Discarded[] {
    return this.options.worktreeRecords.discarded.map((worktree) => ({
      ...pick(worktree, ['id', 'path', 'repository', 'branch']),
      workspace_id: this.workspaceOf(worktree),
      until_ms: worktree.discarded ? keptUntil(worktree.discarded) : 0,
    }));
  }

  async quit(): Promise<void> {
    const { setUps, worktreeServices, removals, runner, checks, turns, progress, discards, pullRequests } =
      this.options;
    this.#quitting = true;
    pullRequests.quit();
    const stopping = [checks, turns, progress, setUps, worktreeServices, removals, discards].map((part) =>
      part.quit(),
    );
    await Promise.all([...stopping, runner.endAll(), this.options.git.close()]);
  }

  async #recover(worktree: WorktreeRecord): Promise<void> {
    if (await this.options.worktrees.recover(worktree)) await this.options.setUps.plan(worktree);
  }

  #welcome(pane: Pane): void {
    const { members, setUps, worktreeServices, removals } = this.options;
    const worktree = members.worktreeOf(pane);
    // A pane that waits for the approval of a layout is not released here.
    if (!worktree && !pane.record.ofProject) release(this.options, pane);
    if (!worktree) return;
    removals.callOff(worktree);
    setUps.resume(worktree);
    if (!this.#awake.has(worktree) && !isUnderWay(worktree)) void worktreeServices.resume(worktree);
    this.#awake.add(worktree);
    this.#tell(worktree, pane);
  }

  #rest(worktree: WorktreeRecord): void {
    const { setUps, worktreeServices, checks, runner } = this.options;
    this.#awake.delete(worktree);
    void Promise.all([
      setUps.stop(worktree),
      worktreeServices.suspend(worktree),
      checks.stop(worktree),
      runner.endAll(worktree),
    ]);
  }

  async #follow(worktree: WorktreeRecord, ready: boolean): Promise<void> {
    const { members, worktreeServices } = this.options;
    const { services } = worktreeServices.reread(worktree);
    if (ready && this.#awake.has(worktree))
      await Promise.allSettled(services.map(async ([name]) => worktreeServices.start(worktree, name)));
    for (const pane of members.of(worktree)) this.#tell(worktree, pane);
  }

  /** A pane that does not wait has a status of its own. */
  #tell(worktree: WorktreeRecord, pane: Pane): void {
    const { statuses } = this.options;
    const { state, problem } = worktree.setUp;
    if (!pane.record.waiting || pane.record.ofProject) return;
    if (!holdsAgents(worktree)) release(this.options, pane);
    else if (state === 'failed') statuses.set(pane, 'failed', problem);
    else statuses.set(pane, 'working', state === 'waiting' ? ASKING : SETTING_UP);
  }
}
