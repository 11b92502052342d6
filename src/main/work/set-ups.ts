// Prepares a new worktree: its submodules, the files that it gets a copy of, its `post-checkout` hook, and then the
// project's `setup`. Each step leaves alone what is there already, so all of it can be run again.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { throttle } from 'es-toolkit';
import { z } from 'zod';
import { messageOf, RequestError } from '@shared/errors';
import { parseJson } from '@shared/json';
import { PROJECT_FILE } from '@shared/project';
import { Signal } from '@shared/signal';
import { unlessRefused } from '@system/errors';
import { commandLine } from '@system/paths';
import { replaceFile } from '@system/replace-file';
import type { Git } from '../repository/git/git';
import type { ProjectCommand } from '../repository/project/commands';
import { findFile } from '../repository/project/read';
import { type Copies, copyIncluded, includeFileOf } from '../repository/worktrees/include';
import type { WorktreeRecords } from '../repository/worktrees/records';
import { fillSubmodules, hasSubmodules } from '../repository/worktrees/submodules';
import type { Common } from '../storage/common';
import type { SetUpRecord, WorktreeRecord } from '../storage/database/worktree-store';
import type { OutputFile, Spool } from '../workspace/jobs/output';
import type { Members } from './members';
import { commandsIn, projectOf, type Runner } from './runner';
import type { Trust } from './trust';

export interface SetUpsOptions extends Common<'system' | 'changed'> {
  git: Git;
  worktreeRecords: WorktreeRecords;
  members: Members;
  runner: Runner;
  trust: Trust;
}

interface Attempt {
  stop: AbortController;
  step: string;
  warnings: string[];
  ended: Promise<void>;
}

/** A count of files moves no faster than this on a page. */
const PROGRESS_MS = 200;
const COPIES_FILE = 'copies.json';
const StoredCopies = z.record(z.string(), z.string());
const QUIT = 'Tandem stopped before the set-up had finished.';

export const isUnderWay = ({ setUp }: WorktreeRecord): boolean =>
  setUp.state === 'running' || setUp.state === 'waiting';

/** Whether an agent or a command that is opened in the worktree has to wait. */
export function holdsAgents(worktree: WorktreeRecord): boolean {
  return isUnderWay(worktree) || (worktree.setUp.state === 'failed' && !worktree.setUp.skipped);
}

export class SetUps {
  /** A set-up has begun, or has gone on to another state. `ready` says that it ended well, with its commands allowed. */
  readonly moved = new Signal<{ worktree: WorktreeRecord; ready: boolean }>();
  readonly #attempts = new Map<WorktreeRecord, Attempt>();
  readonly #outputs = new WeakMap<WorktreeRecord, Spool>();
  #quitting = false;

  /** A command that was cut short is not run again unasked. One that had yet to be allowed is asked about again. */
  constructor(private readonly options: SetUpsOptions) {
    for (const worktree of options.worktreeRecords.all)
      if (worktree.setUp.state === 'running')
        this.#note(worktree, { ...worktree.setUp, state: 'failed', problem: QUIT });
  }

  /** Lists a new worktree, as due for a set-up unless there is nothing to do. `resume` then starts it. */
  async plan(worktree: WorktreeRecord): Promise<void> {
    const needed =
      hasSubmodules(worktree.path) ||
      includeFileOf(worktree) ||
      projectOf(worktree).problem ||
      commandsIn(worktree).length > 0 ||
      (await this.#hookOf(worktree));
    this.options.worktreeRecords.update(worktree, { setUp: { state: needed ? 'waiting' : 'none' } });
  }

  /** Starts a set-up that is due, and that nothing is working on. */
  resume(worktree: WorktreeRecord): void {
    if (isUnderWay(worktree) && !this.#attempts.has(worktree)) this.run(worktree);
  }

  run(worktree: WorktreeRecord): void {
    if (this.#attempts.has(worktree)) throw new RequestError(409, 'That worktree is being set up already.');
    const attempt: Attempt = {
      stop: new AbortController(),
      step: 'Starting',
      warnings: [],
      ended: Promise.resolve(),
    };
    const startedMs = Date.now();
    this.#attempts.set(worktree, attempt);
    this.#note(worktree, { state: 'running', startedMs });
    attempt.ended = this.#prepare(worktree, attempt)
      .catch((error: unknown): SetUpRecord => {
        const { aborted, reason } = attempt.stop.signal;
        return aborted ? (reason as SetUpRecord) : { state: 'failed', problem: messageOf(error) };
      })
      .then((outcome) => {
        this.#attempts.delete(worktree);
        if (!this.#quitting)
          this.#note(worktree, { ...outcome, startedMs, warnings: attempt.warnings }, !outcome.problem);
      });
  }

  /** Resolves when its processes have gone. With `skipped`, the agents that wait then start. */
  async stop(worktree: WorktreeRecord, skipped = false): Promise<void> {
    const attempt = this.#attempts.get(worktree);
    const stopped: SetUpRecord = {
      state: 'failed',
      problem: 'The set-up was stopped before it had finished.',
      skipped,
    };
    attempt?.stop.abort(stopped);
    await attempt?.ended;
    if (isUnderWay(worktree) && !this.#attempts.has(worktree)) this.#note(worktree, stopped);
    else if (skipped && holdsAgents(worktree)) this.#note(worktree, { ...worktree.setUp, skipped });
  }

  /** What is stored stays as it is, for the next start to act on. */
  async quit(): Promise<void> {
    this.#quitting = true;
    for (const { stop } of this.#attempts.values()) stop.abort({ state: 'failed', problem: QUIT });
    await Promise.all([...this.#attempts.values()].map(({ ended }) => ended));
  }

  stepOf(worktree: WorktreeRecord): string | undefined {
    return this.#attempts.get(worktree)?.step;
  }

  outputOf(worktree: WorktreeRecord): OutputFile {
    return this.#outputs.get(worktree) ?? this.options.runner.storedOutput(worktree, 'setup');
  }

  /** With no record of them, every ignored file counts as the person's own. */
  copiesOf(worktree: WorktreeRecord): Copies {
    const text = unlessRefused(() => readFileSync(this.options.runner.fileOf(worktree, COPIES_FILE), 'utf8'));
    return StoredCopies.safeParse(parseJson(text ?? '')).data ?? {};
  }

  #note(worktree: WorktreeRecord, setUp: SetUpRecord, ready = false): void {
    this.options.worktreeRecords.update(worktree, {
      setUp: { succeeded: worktree.setUp.succeeded, ...setUp },
    });
    this.moved.emit({ worktree, ready });
  }

  /** The main checkout's, as `git worktree add` would run. A branch's own hook is a command that nobody has allowed. */
  async #hookOf({ repository }: WorktreeRecord): Promise<string | undefined> {
    const { ok, output } = await this.options.git.attempt(repository, [
      'rev-parse',
      '--git-path',
      'hooks/post-checkout',
    ]);
    const hook = resolve(repository, output);
    return ok && this.options.system.isExecutable(hook) ? hook : undefined;
  }

  /** A script that an allowed set-up has made is as good as allowed. */
  #allowWhatItMade(worktree: WorktreeRecord, allowed: readonly ProjectCommand[]): void {
    const { trust } = this.options;
    const known = new Set(allowed.flatMap(({ scripts }) => scripts));
    const without = commandsIn(worktree, (script) => known.has(script));
    trust.allow(
      worktree.repository,
      commandsIn(worktree).filter((_command, index) => without[index] && trust.allows(without[index])),
    );
  }

  async #prepare(worktree: WorktreeRecord, attempt: Attempt): Promise<SetUpRecord> {
    const { system, git, runner, trust, members, changed } = this.options;
    const { signal } = attempt.stop;
    const output = runner.newOutput(worktree, 'setup');
    this.#outputs.set(worktree, output);
    const announce = throttle(() => changed.emit(), PROGRESS_MS, { signal });
    const progress = (step: string): void => {
      attempt.step = step;
      announce();
    };
    const say = (line: string): void => void output.append(Buffer.from(`${line}\n`));
    const warn = (text: string): void => {
      attempt.warnings.push(text);
      say(text);
    };

    const filling = (name: string): void => {
      progress(`Filling the submodule ${name}`);
      say(attempt.step);
    };
    await fillSubmodules(git, worktree.repository, worktree.path, filling, signal);
    const copies = this.copiesOf(worktree);
    await copyIncluded(git, worktree, { copies, signal, progress, say, warn }).finally(() =>
      replaceFile(runner.fileOf(worktree, COPIES_FILE), JSON.stringify(copies)),
    );

    const hook = await this.#hookOf(worktree);
    if (hook) {
      progress('Running the post-checkout hook');
      say(attempt.step);
      const head = await git.run(worktree.path, ['rev-parse', 'HEAD']);
      // Git for Windows runs hooks in an sh of its own.
      const program =
        system.os === 'windows'
          ? ['git', '-c', `core.hooksPath=${dirname(hook)}`, 'hook', 'run', 'post-checkout', '--']
          : [hook];
      const line = commandLine(system, await runner.shell(), [
        ...program,
        '0'.repeat(head.length),
        head,
        '1',
      ]);
      const code = await runner.runToEnd(worktree, line, output, signal);
      if (code !== 0) warn(`The post-checkout hook failed, with exit code ${code}.`);
    }

    const { startedMs } = worktree.setUp;
    const commands = await trust.obtain({
      repository: worktree.repository,
      commands: () => commandsIn(worktree),
      needs: () => true,
      pane: () => members.of(worktree)[0],
      signal,
      asking: () => this.#note(worktree, { state: 'waiting', startedMs }),
    });
    signal.throwIfAborted();
    const { problem } = projectOf(worktree);
    const own = findFile(worktree.path, PROJECT_FILE);
    if (problem)
      return {
        state: 'failed',
        problem: own ? `${problem} This worktree has its own copy, ${own}.` : problem,
      };
    if (commands === 'denied')
      return {
        state: 'none',
        problem: 'This worktree is not set up, because its commands were not allowed.',
      };
    if (commands === 'withdrawn')
      return {
        state: 'failed',
        problem: 'Its commands need your approval, and it has no pane in which to ask.',
      };
    const setup = commands.find(({ kind }) => kind === 'setup')?.text;
    if (!setup) return { state: 'none' };

    attempt.step = setup;
    this.#note(worktree, { state: 'running', startedMs });
    say(`$ ${setup}`);
    const exitCode = await runner.runToEnd(worktree, setup, output, signal);
    if (exitCode !== 0)
      return { state: 'failed', exitCode, problem: `The set-up failed, with exit code ${exitCode}.` };
    this.#allowWhatItMade(worktree, commands);
    const now = commandsIn(worktree);
    const digestOf = (wanted: string): string | undefined => now.find(({ kind }) => kind === wanted)?.digest;
    return {
      state: 'done',
      exitCode,
      succeeded: { setup: digestOf('setup') ?? '', teardown: digestOf('teardown') },
    };
  }
}
