// Runs a project's commands in a worktree: on pipes, under the guards, and apart from every pane's shell. Each worktree
// has a folder in the data folder for their output.
import { hash } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, RequestError } from '@shared/errors';
import { PaneId } from '@shared/ids';
import { nextSignal } from '@system/next-signal';
import { findProgram, gitBash } from '@system/programs';
import type { System } from '@system/system';
import { commandsOf, type ProjectCommand } from '../repository/project/commands';
import { type Project, readProject } from '../repository/project/read';
import type { WorktreeRecords } from '../repository/worktrees/records';
import type { WorktreeRecord } from '../storage/database/worktree-store';
import type { ShellSetup } from '../terminal/setup/shell-setup';
import type { Shells } from '../terminal/shells/shells';
import { OutputFile, Spool } from '../workspace/jobs/output';
import { PipedJob } from '../workspace/jobs/piped-job';
import { folderGone } from '../workspace/panes/folders';
import type { Ports } from '../workspace/panes/ports';

export interface RunnerOptions {
  system: System;
  /** Has a folder for each worktree. */
  folder: string;
  shellSetup: ShellSetup;
  shells: Shells;
  ports: Ports;
  worktreeRecords: WorktreeRecords;
}

export interface Run {
  job: PipedJob;
  marker: string;
  /** Ends the command and all that it started. */
  end(): Promise<void>;
}

/** No pane has this id, so the `tandem` command gives a repository's scripts neither a pane's rights nor the owner's. */
const NO_PANE = PaneId.parse('project');
/** What a command left in the background may hold its pipes open, so their last bytes get only this long. */
const DRAIN_MS = 300;

/** The worktree's own project file or, if it has none, the main checkout's, which may not be committed yet. */
export const projectOf = ({ path, repository }: WorktreeRecord): Project => readProject(path, repository);

export function commandsIn(worktree: WorktreeRecord, counts?: (script: string) => boolean): ProjectCommand[] {
  return commandsOf({ ...projectOf(worktree), layout: [] }, worktree.path, worktree.repository, counts);
}

/** A service's or a check's name may hold anything, and two may differ only in case. */
export const outputName = (kind: string, name: string): string =>
  `${kind}-${hash('sha256', name).slice(0, 12)}`;

export class Runner {
  readonly #runs = new Map<Run, WorktreeRecord>();
  readonly #ending = new WeakSet<Run>();

  constructor(private readonly options: RunnerOptions) {
    options.worktreeRecords.deleted.on(({ id }) =>
      rmSync(join(options.folder, id), { recursive: true, force: true }),
    );
  }

  /** A team shares its project file, so the commands do not depend on anyone's own shell. */
  shellFor(env: Record<string, string>): string {
    const { system, shellSetup } = this.options;
    return system.os === 'windows'
      ? (gitBash(system, env) ?? shellSetup.agentShell(env))
      : (findProgram(system, 'bash', env) ?? '/bin/sh');
  }

  /** The shell that `start` will use. */
  async shell(): Promise<string> {
    return this.shellFor(await this.options.shellSetup.commandEnvironment());
  }

  fileOf({ id }: WorktreeRecord, name: string): string {
    return join(this.options.folder, id, name);
  }

  /** An empty output file, in place of the last one of that name. */
  newOutput(worktree: WorktreeRecord, name: string): Spool {
    const path = this.fileOf(worktree, `${name}.log`);
    try {
      mkdirSync(join(path, '..'), { recursive: true, mode: 0o700 });
      rmSync(path, { force: true });
      return new Spool(path);
    } catch (error) {
      throw new RequestError(500, `Its output cannot be stored (${messageOf(error)}).`);
    }
  }

  /** One that an earlier run of Tandem wrote. */
  storedOutput(worktree: WorktreeRecord, name: string): OutputFile {
    return new OutputFile(this.fileOf(worktree, `${name}.log`));
  }

  /** Nothing starts once `signal` has fired. */
  async start(
    worktree: WorktreeRecord,
    command: string,
    output: Spool,
    signal: AbortSignal,
    variables = {},
  ): Promise<Run> {
    const { system, shellSetup, shells, ports, worktreeRecords } = this.options;
    const login = await shellSetup.guardedEnvironment(NO_PANE);
    await shells.processTrees.orphansEnded;
    signal.throwIfAborted();
    if (!system.canEnter(worktree.path)) throw folderGone(worktree.path);
    const tree = shells.processTrees.adoptPrivate(undefined, () => job?.pid);
    let job: PipedJob | undefined;
    try {
      const env = { ...login, ...worktreeRecords.variablesIn(worktree.path), ...variables };
      const started = (job = new PipedJob({
        system,
        shell: this.shellFor(env),
        command,
        title: undefined,
        cwd: worktree.path,
        env,
        captureStdin: false,
        output,
        // What a set-up leaves running, such as a database, lasts until `endAll`.
        adopt: () => ({ ...tree, release: () => undefined }),
      }));
      const end = async (): Promise<void> => {
        this.#ending.add(run);
        await tree.end();
        if (started.running) await nextSignal([started.changed], DRAIN_MS);
        started.finish();
        this.#runs.delete(run);
        ports.stir();
      };
      const run = { job: started, marker: tree.marker, end };
      this.#runs.set(run, worktree);
      started.printed.on(() => ports.stir());
      ports.stir();
      await started.spawned;
      return run;
    } catch (error) {
      void tree.end();
      throw new RequestError(500, `It could not be started (${messageOf(error)}).`);
    }
  }

  /**
   * Gives the command's exit code. If `signal` fires first, it ends all that the command started, and throws.
   * With `whole`, that is ended in any case.
   */
  async runToEnd(
    worktree: WorktreeRecord,
    command: string,
    output: Spool,
    signal: AbortSignal,
    whole = false,
  ): Promise<number | undefined> {
    const run = await this.start(worktree, command, output, signal);
    const { job } = run;
    if (job.pid && !signal.aborted) await nextSignal([job.exited], Infinity, signal);
    const cutShort = this.#ending.has(run);
    if (signal.aborted || whole) await run.end();
    signal.throwIfAborted();
    if (cutShort) throw new RequestError(409, 'It was stopped, with all that ran in its worktree.');
    if (job.running) await nextSignal([job.changed], DRAIN_MS);
    return job.exitCode;
  }

  /** The markers of what runs, or was left running, for a worktree. */
  markersOf(worktree: WorktreeRecord): string[] {
    return [...this.#runs].filter(([, its]) => its === worktree).map(([{ marker }]) => marker);
  }

  /** With no worktree, those of all. */
  async endAll(worktree?: WorktreeRecord): Promise<void> {
    await Promise.all(
      [...this.#runs].filter(([, its]) => its === (worktree ?? its)).map(([run]) => run.end()),
    );
  }
}
