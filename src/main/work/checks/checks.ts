// Runs a project's checks in a worktree, and keeps each result with the files that it ran on.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Semaphore } from 'es-toolkit';
import { type Check, listNames } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { PROJECT_FILE } from '@shared/project';
import { quote } from '@shared/wording';
import type { Git } from '../../repository/git/git';
import type { WorktreeRecords } from '../../repository/worktrees/records';
import type { Common } from '../../storage/common';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import type { Inbox } from '../../workspace/inbox/inbox';
import type { OutputFile, Spool } from '../../workspace/jobs/output';
import type { Members } from '../members';
import { commandsIn, outputName, type Runner } from '../runner';
import type { WorktreeServices } from '../services';
import { isUnderWay } from '../set-ups';
import type { Trust } from '../trust';
import { Results } from './results';

export interface ChecksOptions extends Common<'system' | 'store' | 'changed' | 'notices'> {
  git: Git;
  worktreeRecords: WorktreeRecords;
  members: Members;
  inbox: Inbox;
  runner: Runner;
  trust: Trust;
  worktreeServices: WorktreeServices;
}

interface Run {
  stop: AbortController;
  ended: Promise<void>;
  /** What it waits for, until it has started. */
  note?: string | undefined;
  startedMs?: number;
}

/** Test runners use several cores each, and the agents need some too. */
export const CHECKS_AT_ONCE = Math.max(1, Math.floor(availableParallelism() / 4));
/** One that hangs would keep every other worktree's from running. */
export const CHECK_MINUTES = 60;

export class Checks {
  readonly #results: Results;
  /** For each worktree, those that run or wait to, in order. They share its ports, and so take turns. */
  readonly #runs = new Map<WorktreeRecord, Map<string, Run>>();
  readonly #outputs = new WeakMap<WorktreeRecord, Map<string, Spool>>();
  readonly #slots = new Semaphore(CHECKS_AT_ONCE);
  /** The repositories whose checks run after each turn. */
  readonly #unasked: Set<string>;
  #quitting = false;

  constructor(private readonly options: ChecksOptions) {
    this.#results = new Results(options);
    this.#unasked = new Set(options.store.worktrees.checkedRepositories());
    options.worktreeRecords.deleted.on((worktree) => this.#results.forget(worktree));
    void this.#verifyAll();
  }

  summaries(worktree: WorktreeRecord): Check[] {
    return this.options.worktreeServices.projectOf(worktree).checks.map(([name, command]): Check => {
      const run = this.#runs.get(worktree)?.get(name);
      if (run) return { name, command, state: 'running', note: run.note, started_ms: run.startedMs };
      const record = worktree.checks.find((other) => other.name === name);
      if (!record) return { name, command, state: 'not_run' };
      const holds = record.command === command && this.#results.holds(worktree, record);
      const state = holds ? (record.exitCode === 0 ? 'passed' : 'failed') : 'stale';
      return {
        name,
        command,
        state,
        exit_code: record.exitCode,
        started_ms: record.startedMs,
        note: record.doubt,
      };
    });
  }

  /** The same, after a look at the files. */
  async current(worktree: WorktreeRecord): Promise<Check[]> {
    await this.#results.verify(worktree);
    this.options.worktreeServices.reread(worktree);
    return this.summaries(worktree);
  }

  outputOf(worktree: WorktreeRecord, name: string): OutputFile {
    this.#choose(worktree, [name]);
    return (
      this.#outputs.get(worktree)?.get(name) ??
      this.options.runner.storedOutput(worktree, outputName('check', name))
    );
  }

  runsAfterTurns({ repository }: WorktreeRecord): boolean {
    return this.#unasked.has(repository);
  }

  setAfterTurns({ repository }: WorktreeRecord, enabled: boolean): void {
    this.#unasked[enabled ? 'add' : 'delete'](repository);
    this.options.store.worktrees.setChecked(repository, enabled);
    this.options.changed.emit();
  }

  /** An agent's turn has changed the files, so a run that is under way would prove nothing. */
  async afterTurn(worktree: WorktreeRecord): Promise<void> {
    if (!this.runsAfterTurns(worktree) || isUnderWay(worktree)) return this.#results.verify(worktree);
    await this.stop(worktree);
    await this.run(worktree).catch((error: unknown) => {
      if (!(error instanceof RequestError)) throw error;
      this.options.notices.post(
        `checks ${worktree.id}`,
        'warning',
        `The checks of ${worktree.branch} did not run. ${error.message}`,
      );
    });
  }

  /** Resolves when they have ended. One that is under way already is waited for, and not run again. */
  async run(worktree: WorktreeRecord, names?: readonly string[]): Promise<void> {
    if (isUnderWay(worktree))
      throw new RequestError(409, 'That worktree is being set up, and can be checked after that.');
    const runs = this.#runs.get(worktree) ?? new Map<string, Run>();
    const chosen = this.#choose(worktree, names);
    // One that is denied, or that cannot start, takes those that were asked for with it.
    const stop = new AbortController();
    const endings = chosen.map((name) => {
      const known = runs.get(name);
      if (known) return known.ended;
      const earlier = Promise.allSettled([...runs.values()].map(({ ended }) => ended));
      const run: Run = { stop, ended: Promise.resolve(), note: 'It waits for its turn.' };
      run.ended = earlier
        .then(() => this.#perform(worktree, name, run))
        .catch((error: unknown) => {
          if (stop.signal.aborted) return;
          stop.abort();
          throw error;
        })
        .finally(() => {
          runs.delete(name);
          if (runs.size === 0) this.#runs.delete(worktree);
          this.options.changed.emit();
        });
      this.#runs.set(worktree, runs.set(name, run));
      return run.ended;
    });
    this.options.changed.emit();
    await Promise.all(endings);
  }

  /** Resolves when their processes have gone. One that was stopped has no result. */
  async stop(worktree: WorktreeRecord): Promise<void> {
    const runs = [...(this.#runs.get(worktree)?.values() ?? [])];
    for (const { stop } of runs) stop.abort();
    await Promise.allSettled(runs.map(({ ended }) => ended));
  }

  /** Also lets go of its folder, which is about to be moved. */
  async leave(worktree: WorktreeRecord): Promise<void> {
    await this.stop(worktree);
    this.#results.forget(worktree);
  }

  async quit(): Promise<void> {
    this.#quitting = true;
    await Promise.all([...this.#runs.keys()].map((worktree) => this.stop(worktree)));
    this.#results.stop();
  }

  async #verifyAll(): Promise<void> {
    for (const worktree of this.options.worktreeRecords.all)
      if (!this.#quitting) await this.#results.verify(worktree);
  }

  #choose(worktree: WorktreeRecord, names?: readonly string[]): readonly string[] {
    const { checks, problem } = this.options.worktreeServices.reread(worktree);
    if (problem) throw new RequestError(409, problem);
    const all = checks.map(([name]) => name);
    const unknown = names?.find((name) => !all.includes(name));
    if (unknown !== undefined)
      throw new RequestError(404, `That worktree's ${PROJECT_FILE} has no check ${quote(unknown)}.`);
    return names ?? all;
  }

  async #perform(worktree: WorktreeRecord, name: string, run: Run): Promise<void> {
    const { trust, members, changed } = this.options;
    const { signal } = run.stop;
    const note = (text?: string): void => {
      run.note = text;
      changed.emit();
    };
    const allowed = await trust.obtain({
      repository: worktree.repository,
      commands: () => commandsIn(worktree),
      needs: (command) => command.kind === 'check' && command.name === name,
      pane: () => members.of(worktree)[0],
      signal,
      asking: () => note('It waits for your approval.'),
    });
    signal.throwIfAborted();
    if (allowed === 'denied') throw new RequestError(403, "The project's commands were not allowed.");
    if (allowed === 'withdrawn')
      throw new RequestError(409, 'Its commands need your approval, and it has no pane in which to ask.');
    const [command] = allowed;
    if (!command) return;
    note("It waits for another worktree's checks.");
    const slot = this.#slots.acquire();
    try {
      await Promise.race([slot, once(signal, 'abort')]);
      signal.throwIfAborted();
      // An agent may have changed it during that wait.
      if (commandsIn(worktree).some(({ digest }) => digest === command.digest)) {
        run.startedMs = Date.now();
        note();
        return await this.#record(worktree, name, command.text, signal);
      }
    } finally {
      void slot.then(() => this.#slots.release());
    }
    return this.#perform(worktree, name, run);
  }

  async #record(
    worktree: WorktreeRecord,
    name: string,
    command: string,
    stopped: AbortSignal,
  ): Promise<void> {
    const { runner, worktreeRecords } = this.options;
    const others = worktree.checks.filter((other) => other.name !== name);
    const output = runner.newOutput(worktree, outputName('check', name));
    this.#outputs.set(worktree, (this.#outputs.get(worktree) ?? new Map<string, Spool>()).set(name, output));
    worktreeRecords.update(worktree, { checks: others });
    const startedMs = Date.now();
    const late = AbortSignal.timeout(CHECK_MINUTES * 60_000);
    const {
      result: exitCode,
      stamps,
      content,
      changed,
    } = await this.#results.filesOf(worktree).around(() =>
      runner
        .runToEnd(worktree, command, output, AbortSignal.any([stopped, late]), true)
        .catch((error: unknown) => {
          if (!late.aborted) throw error;
          output.append(Buffer.from(`\nTandem stopped this check after ${CHECK_MINUTES} minutes.\n`));
          return undefined;
        }),
    );
    const doubt =
      changed.length > 0
        ? `Files changed while it ran (${listNames(changed)}). If it writes them itself, add them to .gitignore.`
        : undefined;
    worktreeRecords.update(worktree, {
      checks: [...others, { name, command, startedMs, exitCode, stamps, content, doubt }],
    });
    const [pane] = this.options.members.of(worktree);
    if (pane && exitCode !== 0) this.options.inbox.add(pane, 'check', 'failed', `Check failed: ${name}`);
    await this.#results.verify(worktree);
  }
}
