// The jobs of one pane's provider. What it announces and what the process table shows are matched, so that each is
// listed once. The table is read only after an event that could have left a job, and never on a timer.
import { listProcesses } from '@system/processes/table';
import type { System } from '@system/system';
import type { JobNews } from '../../agents/conversation/provider';
import type { RunEvents } from '../../agents/conversation/run';
import { FoundJob } from './found-job';
import { Group } from './group';
import { type Candidate, candidates, shellCommand } from './marked';
import { OutputFile } from './output';

export interface ProviderJobsOptions {
  system: System;
  marker: string;
  pid(): number | undefined;
  /** It announces its jobs, so any other command that it still holds is in the foreground. */
  announces: boolean;
  add(job: FoundJob): void;
  failed(error: unknown): void;
}

/** A provider quotes a command in its own way, and `ps` spells out a newline. */
const unquoted = (text: string): string => text.replaceAll(/\\012|['"\\\s]/g, '');

export class ProviderJobs {
  readonly #options: ProviderJobsOptions;
  /** By the provider's own id. */
  readonly #announced = new Map<string, FoundJob>();
  readonly #followed = new Set<FoundJob>();
  readonly #machinery = new Set<number>();
  /** The tool calls that are running a command. */
  readonly #commands = new Set<string>();
  #commandsBegun = 0;
  #looking = Promise.resolve();
  #lookDue = false;
  #closed = false;

  constructor(options: ProviderJobsOptions) {
    this.#options = options;
  }

  /** The events for one run of the provider, with an ear for jobs. */
  listen(events: RunEvents): RunEvents {
    this.#providerGone();
    return {
      ...events,
      job: (news) => this.#hear(news),
      tool: (key, changes) => {
        events.tool(key, changes);
        const over = changes.status !== undefined && changes.status !== 'running';
        if (changes.kind === 'command' && !this.#commands.has(key)) {
          this.#commands.add(key);
          this.#commandsBegun++;
        }
        if (over && this.#commands.delete(key)) this.#look();
      },
      turnEnded: (outcome) => {
        this.#commands.clear();
        if (this.#commandsBegun > 0) this.#look();
        events.turnEnded(outcome);
      },
      failed: (failure) => {
        events.failed(failure);
        this.#providerGone();
      },
    };
  }

  get pid(): number | undefined {
    return this.#options.pid();
  }

  close(): void {
    this.#closed = true;
  }

  #providerGone(): void {
    this.#commands.clear();
    for (const job of this.#announced.values()) job.askToStop = undefined;
    for (const job of [...this.#announced.values(), ...this.#followed]) job.held = false;
    if (this.#commandsBegun > 0) this.#look();
  }

  #hear({ id, started, file, ended }: JobNews): void {
    if (started && !this.#announced.has(id)) {
      const { command, title, stop } = started;
      const job = new FoundJob(command, title === command ? undefined : title);
      job.askToStop = stop;
      job.held = true;
      this.#announced.set(id, job);
      this.#options.add(job);
    }
    const job = this.#announced.get(id);
    if (!job) return;
    if (file) job.output ??= new OutputFile(file);
    if (ended) {
      job.askToStop = undefined;
      job.exitCode ??= ended.exitCode;
      job.check();
    }
    job.changed.emit();
    this.#look();
  }

  #look(): void {
    const pid = this.#options.pid();
    if (pid) this.#machinery.add(pid);
    if (this.#lookDue) return;
    this.#lookDue = true;
    this.#looking = this.#looking
      .then(() => this.#survey())
      .catch((error: unknown) => this.#options.failed(error));
  }

  async #survey(): Promise<void> {
    this.#lookDue = false;
    const { system, marker, announces } = this.#options;
    const [idle, begun] = [this.#commands.size === 0, this.#commandsBegun];
    const over = [...this.#announced.values()].filter(({ askToStop }) => !askToStop);
    const table = system.os === 'windows' || this.#closed ? [] : await listProcesses(system);
    if (this.#closed) return;

    for (const job of this.#followed) if (!job.running) this.#followed.delete(job);
    const taken = new Set([...this.#followed].map(({ group }) => group?.id));
    const free = new Set(
      candidates(system, table, marker, this.#machinery).filter(({ id }) => !taken.has(id)),
    );
    for (const [id, job] of this.#announced) {
      const found = job.running && !job.group ? this.#match(id, job, [...free]) : undefined;
      if (found && free.delete(found)) this.#follow(job, found);
      if (!job.group && over.includes(job)) job.finish();
      if (!job.running && over.includes(job)) this.#announced.delete(id);
    }

    const noneInForeground = !announces && idle && begun === this.#commandsBegun;
    for (const found of free) {
      const command = shellCommand(found.first);
      if (!found.orphaned && !(noneInForeground && command && !found.piped)) continue;
      // The script of a shell that Claude Code has left behind is mostly its own set-up.
      const named = announces && command ? found.members.at(-1)?.command : command;
      const job = new FoundJob(named ?? found.first.command, undefined);
      job.held = !found.orphaned;
      if (found.prints && system.isFile(found.prints)) job.output = new OutputFile(found.prints);
      this.#options.add(job);
      this.#follow(job, found);
    }
  }

  /** By the file that is named after it; failing that by its command, if only one group could be meant. */
  #match(id: string, job: FoundJob, free: readonly Candidate[]): Candidate | undefined {
    const byFile = free.find(({ prints }) => prints?.includes(`/${id}.output`));
    const byCommand = free.filter(
      ({ first, prints }) =>
        !prints?.includes('.output') &&
        unquoted(shellCommand(first) ?? '').includes(`eval${unquoted(job.command)}`),
    );
    return byFile ?? (byCommand.length === 1 ? byCommand[0] : undefined);
  }

  #follow(job: FoundJob, { id, members }: Candidate): void {
    this.#followed.add(job);
    job.follow(new Group(this.#options.system, id, this.#options.marker, members));
  }
}
