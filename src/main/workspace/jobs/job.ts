// What every job has, whichever source it came from: a state, perhaps an output file, and the person's controls.
import { randomUUID } from 'node:crypto';
import type { JobSummary } from '@shared/api/jobs';
import { RequestError } from '@shared/errors';
import { ShellId } from '@shared/ids';
import { Signal } from '@shared/signal';
import type { Group } from './group';
import type { OutputFile } from './output';

/** Every job's command is in the state that a page is sent, and a row shows one line of it. */
const SHOWN_CHARS = 2000;
/** How late the end of a process that is not Tandem's child may be noticed. One look reads one small file. */
const WATCH_MS = 1000;

export abstract class Job {
  readonly key = ShellId.parse(randomUUID());
  /** Something in `summary` is different. */
  readonly changed = new Signal();
  /** Its processes could not be looked for. */
  readonly failed = new Signal<unknown>();
  readonly startedMs = Date.now();
  abstract readonly output: OutputFile | undefined;
  endedMs: number | undefined;
  exitCode: number | undefined;
  group: Group | undefined;
  #paused = false;
  #stopping: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly command: string,
    readonly title: string | undefined,
  ) {}

  get running(): boolean {
    return this.endedMs === undefined;
  }

  /** Its process group, where that is known. */
  get groupId(): number | undefined {
    return this.group?.id;
  }

  get summary(): JobSummary {
    return {
      key: this.key,
      command: this.command.slice(0, SHOWN_CHARS).toWellFormed(),
      title: this.title?.slice(0, SHOWN_CHARS).toWellFormed(),
      state: !this.running ? 'exited' : this.#paused ? 'paused' : 'running',
      started_ms: this.startedMs,
      ended_ms: this.endedMs,
      exit_code: this.running ? undefined : this.exitCode,
      stopped: !this.running && this.#stopping !== undefined,
      can_pause: this.running && this.canPause,
      has_output: this.output !== undefined,
      output_path: this.output?.path,
      output_error: this.output?.error,
    };
  }

  async setPaused(paused: boolean): Promise<void> {
    this.#mustRun();
    if (!this.canPause)
      throw new RequestError(409, "Tandem cannot see that job's processes, so it cannot pause them.");
    if (this.#stopping) throw new RequestError(409, 'That job is being stopped.');
    if (!(await this.signal(paused ? 'SIGSTOP' : 'SIGCONT')))
      throw new RequestError(409, 'That job has ended, or now belongs to another user.');
    this.#paused = paused;
    this.changed.emit();
  }

  /** Resolves when its processes have gone. */
  async stop(): Promise<void> {
    this.#mustRun();
    this.#stopping ??= this.#stop();
    await this.#stopping;
  }

  finish(): void {
    if (!this.running) return;
    clearTimeout(this.#timer);
    this.endedMs = Date.now();
    this.changed.emit();
  }

  /** Its pane has closed, and the reaper sees to its processes. */
  abandon(): void {
    this.finish();
  }

  /** From now on the job lasts as long as this process group. */
  follow(group: Group): void {
    this.group = group;
    this.changed.emit();
    this.check();
  }

  /** Looks now whether its group has gone, and goes on looking. */
  check(): void {
    const again = (): void => {
      clearTimeout(this.#timer);
      if (this.running) this.#timer = setTimeout(() => this.check(), WATCH_MS).unref();
    };
    this.group
      ?.alive()
      .then((alive) => (alive ? undefined : this.finish()))
      .catch((error: unknown) => this.failed.emit(error))
      .finally(again);
  }

  protected abstract get canPause(): boolean;
  protected abstract signal(signal: NodeJS.Signals): Promise<boolean>;
  protected abstract end(): Promise<void>;

  async #stop(): Promise<void> {
    try {
      await this.end();
      if (await this.group?.alive())
        throw new RequestError(409, "Some of that job's processes could not be ended.");
      this.finish();
    } catch (error) {
      this.#stopping = undefined;
      throw error;
    }
  }

  #mustRun(): void {
    if (!this.running) throw new RequestError(409, 'That job has already ended.');
  }
}
