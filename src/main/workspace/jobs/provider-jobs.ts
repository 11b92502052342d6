// The jobs of one pane's provider. Those that it announces are matched with the process table, so that each is
// listed once. The table is read only after an event that could have left a job, and never on a timer.
import { listProcesses } from '@system/processes/table';
import type { System } from '@system/system';
import { FoundJob, type PickGroup } from './found-job';
import { Group } from './group';
import { type Candidate, candidates } from './marked';
import { OutputFile } from './output';

/** What a provider has just said of one of its background commands. */
export interface JobNews {
  id: string;
  started?: { command: string; title: string | undefined; stop: () => Promise<void>; pick: PickGroup };
  /** Where its output goes. */
  file?: string;
  ended?: { exitCode: number | undefined };
}

export interface ProviderJobsOptions {
  system: System;
  marker: string;
  pid(): number | undefined;
  /** It announces its jobs, so any other command that it still holds is in the foreground. */
  announces: boolean;
  add(job: FoundJob): void;
  failed(error: unknown): void;
}

export class ProviderJobs {
  /** By the provider's own id. */
  readonly #announced = new Map<string, FoundJob>();
  readonly #followed = new Set<FoundJob>();
  /** The provider's own process groups, past and present. */
  readonly #providerGroups = new Set<number>();
  /** The tool calls that are running a command. */
  readonly #commands = new Set<string>();
  #commandsBegun = 0;
  #looking = Promise.resolve();
  #lookDue = false;
  #closed = false;

  constructor(private readonly options: ProviderJobsOptions) {}

  get pid(): number | undefined {
    return this.options.pid();
  }

  close(): void {
    this.#closed = true;
  }

  /** `key` names the tool call, which may be reported more than once. */
  commandStarted(key: string): void {
    if (!this.#commands.has(key)) this.#commandsBegun++;
    this.#commands.add(key);
  }

  callEnded(key: string): void {
    if (this.#commands.delete(key)) this.#look();
  }

  turnEnded(): void {
    this.#commands.clear();
    if (this.#commandsBegun > 0) this.#look();
  }

  providerGone(): void {
    for (const job of this.#announced.values()) job.askToStop = undefined;
    for (const job of [...this.#announced.values(), ...this.#followed]) job.held = false;
    this.turnEnded();
  }

  hear({ id, started, file, ended }: JobNews): void {
    if (started && !this.#announced.has(id)) {
      const { command, title, stop, pick } = started;
      const job = new FoundJob(command, title === command ? undefined : title);
      job.pick = pick;
      job.askToStop = stop;
      job.held = true;
      this.#announced.set(id, job);
      this.options.add(job);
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
    const pid = this.options.pid();
    if (pid) this.#providerGroups.add(pid);
    if (this.#lookDue) return;
    this.#lookDue = true;
    this.#looking = this.#looking
      .then(() => this.#survey())
      .catch((error: unknown) => this.options.failed(error));
  }

  async #survey(): Promise<void> {
    this.#lookDue = false;
    const { system, marker, announces } = this.options;
    const [idle, begun] = [this.#commands.size === 0, this.#commandsBegun];
    const over = [...this.#announced.values()].filter(({ askToStop }) => !askToStop);
    const table = system.os === 'windows' || this.#closed ? [] : await listProcesses(system);
    if (this.#closed) return;

    for (const job of this.#followed) if (!job.running) this.#followed.delete(job);
    const taken = new Set([...this.#followed].map(({ group }) => group?.id));
    const free = new Set(
      candidates(system, table, marker, this.#providerGroups).filter(({ id }) => !taken.has(id)),
    );
    for (const [id, job] of this.#announced) {
      const found = job.running && !job.group ? job.pick?.([...free]) : undefined;
      if (found && free.delete(found)) this.#follow(job, found);
      if (!job.group && over.includes(job)) job.finish();
      if (!job.running && over.includes(job)) this.#announced.delete(id);
    }

    const noneInForeground = !announces && idle && begun === this.#commandsBegun;
    for (const found of free) {
      const command = found.script;
      if (!found.orphaned && !(noneInForeground && command && !found.piped)) continue;
      // The script of a shell that an announcing provider has left behind is mostly the provider's own set-up.
      const named = announces && command ? found.members.at(-1)?.command : command;
      const job = new FoundJob(named ?? found.first.command, undefined);
      job.held = !found.orphaned;
      if (found.prints && system.isFile(found.prints)) job.output = new OutputFile(found.prints);
      this.options.add(job);
      this.#follow(job, found);
    }
  }

  #follow(job: FoundJob, { id, members }: Candidate): void {
    this.#followed.add(job);
    job.follow(new Group(this.options.system, id, this.options.marker, members));
  }
}
