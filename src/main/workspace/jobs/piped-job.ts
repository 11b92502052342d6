// A job that Tandem runs itself, on pipes and in a process group of its own.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Output } from '@shared/api';
import type { JobSummary } from '@shared/api/jobs';
import type { Remote } from '@shared/connection';
import { MIB } from '@shared/limits';
import { Signal } from '@shared/signal';
import { nextSignal } from '@system/next-signal';
import { MARKER_VARIABLE } from '@system/processes/marker';
import { runningCommand } from '@system/programs';
import { spawnProgram } from '@system/run';
import type { System } from '@system/system';
import type { Launch } from '../../terminal/hooks/inject';
import type { JobProcessTree } from '../../terminal/shells/process-trees';
import { Group, signalGroup } from './group';
import { Job } from './job';
import type { Spool } from './output';

/** For a job on another machine, where the process here is the tool that reaches it. */
export interface RemoteJob {
  connection: Remote;
  launch: Launch;
  firstLine(marker: string): string;
  signal(marker: string, signal: NodeJS.Signals): Promise<boolean>;
}

export interface PipedJobOptions {
  system: System;
  /** The shell that runs the command or, for a remote job, the tool that reaches it. */
  shell: string;
  command: string;
  title: string | undefined;
  cwd: string;
  env: Record<string, string>;
  captureStdin: boolean;
  remote?: RemoteJob | undefined;
  output: Spool;
  adopt: (pid: () => number | undefined) => JobProcessTree;
}

/** A job with this much unread input is not reading it. */
const INPUT_BACKLOG_BYTES = MIB;
/** A job waits this long whenever it fills its file, so that a flood leaves the disk and the shells some time. */
const FLOOD_REST_MS = 200;
/** A spared program may hold a stopped job's pipes open, so their last bytes are waited for only this long. */
const DRAIN_MS = 500;

export class PipedJob extends Job {
  readonly output: Spool;
  readonly printed = new Signal();
  /** Rejects if it could not be started. */
  readonly spawned: Promise<unknown>;
  /** Its first process has ended, and `exitCode` is set. What that started may go on. */
  readonly exited = new Signal();
  /** On the clock of `performance.now`. */
  printedAt = performance.now();
  readonly #tree: JobProcessTree;
  readonly #child: ChildProcess;
  /** What its first process left behind in its group. */
  #rest: Group | undefined;

  constructor(private readonly options: PipedJobOptions) {
    const { shell, command, title, cwd, env, captureStdin, remote, output, adopt } = options;
    super(command, title);
    this.output = output;
    let spawned = false;
    const tree = adopt(() => (spawned ? this.pid : undefined));
    this.#tree = tree;
    try {
      this.#child = spawnProgram(
        {
          ...(remote ? { file: shell, args: remote.launch.args } : runningCommand(shell, command)),
          cwd,
          env: { ...env, [MARKER_VARIABLE]: tree.marker },
          detached: true,
        },
        [captureStdin || remote ? 'pipe' : 'ignore', 'pipe', 'pipe'],
      );
    } catch (error) {
      tree.release();
      throw error;
    }
    spawned = true;
    this.spawned = once(this.#child, 'spawn');
    this.#listen();
    if (remote) this.#child.stdin?.[captureStdin ? 'write' : 'end'](remote.firstLine(tree.marker));
  }

  get remote(): Remote | undefined {
    return this.options.remote?.connection;
  }

  override get summary(): JobSummary {
    return { ...super.summary, ...(this.remote && { connection: this.remote.name }) };
  }

  /** Only until its first process has been reaped, after which the number may be another's. */
  override get groupId(): number | undefined {
    return this.pid ?? super.groupId;
  }

  get pid(): number | undefined {
    return this.#child.exitCode === null && this.#child.signalCode === null ? this.#child.pid : undefined;
  }

  write(text: string): Output<'jobs.input'> {
    const { stdin } = this.#child;
    if (!this.running) return { written: false, reason: 'not_running' };
    if (!stdin || !this.options.captureStdin) return { written: false, reason: 'stdin_not_captured' };
    if (stdin.writable && stdin.writableLength < INPUT_BACKLOG_BYTES) {
      stdin.write(text.endsWith('\n') ? text : `${text}\n`);
      if (!stdin.errored) return { written: true };
    }
    return { written: false, reason: 'write_failed' };
  }

  override finish(): void {
    if (!this.running) return;
    super.finish();
    for (const stream of this.#child.stdio) stream?.destroy();
    this.#tree.release();
  }

  /** Its pane has closed. The reaper ends its processes, which may still print as they go. */
  override abandon(): void {
    super.finish();
  }

  protected get canPause(): boolean {
    return this.options.system.os !== 'windows' || this.options.remote !== undefined;
  }

  protected async signal(signal: NodeJS.Signals): Promise<boolean> {
    if (this.options.remote) return this.options.remote.signal(this.#tree.marker, signal);
    return this.pid ? signalGroup(this.pid, signal) : ((await this.#rest?.signal(signal)) ?? false);
  }

  protected async end(): Promise<void> {
    await this.#tree.end();
    await this.#rest?.end();
    if (this.running) await nextSignal([this.changed], DRAIN_MS);
  }

  #listen(): void {
    const child = this.#child;
    // The next write reports a broken input.
    child.stdin?.on('error', () => child.stdin?.destroy());
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on('data', (bytes: Buffer) => {
        const { error } = this.output;
        if (this.output.append(bytes)) {
          stream.pause();
          setTimeout(() => stream.resume(), FLOOD_REST_MS).unref();
        }
        if (error !== this.output.error) this.changed.emit();
        this.printedAt = performance.now();
        this.printed.emit();
      });
    }
    child.on('exit', (code, signal) => {
      this.exitCode = signal ? 128 + constants.signals[signal] : (code ?? undefined);
      if (child.pid && this.canPause && !this.options.remote)
        this.#rest = new Group(this.options.system, child.pid, this.#tree.marker, []);
      this.exited.emit();
    });
    child.on('close', () => (this.#rest ? this.follow(this.#rest) : this.finish()));
  }
}
