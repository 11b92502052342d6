// A job that a provider started: one that it announced, one whose processes were found, or both.
import { RequestError } from '@shared/errors';
import { Job } from './job';
import type { Candidate } from './marked';
import type { OutputFile } from './output';

/** Picks an announced job's process group, if only one could be meant. */
export type PickGroup = (groups: readonly Candidate[]) => Candidate | undefined;

export class FoundJob extends Job {
  output: OutputFile | undefined;
  /** Asks the provider to end it, while the provider that announced it still runs it. */
  askToStop: (() => Promise<void>) | undefined;
  pick: PickGroup | undefined;
  /** The running provider holds it, and ends it on exit. */
  held = false;

  protected get canPause(): boolean {
    return this.group !== undefined;
  }

  protected async signal(signal: NodeJS.Signals): Promise<boolean> {
    return (await this.group?.signal(signal)) ?? false;
  }

  protected async end(): Promise<void> {
    if (!this.group && !this.askToStop) throw new RequestError(409, 'That job has already ended.');
    // The provider is told too, or its model would take the end for a crash and start the job again.
    const asked = this.askToStop?.();
    // A provider that dies never answers.
    if (!this.group) return Promise.race([asked, this.#ended()]);
    // It refuses if the job has just ended by itself.
    asked?.catch(() => this.check());
    await this.group.end();
  }

  #ended(): Promise<void> {
    return new Promise((resolve) => this.changed.on(() => (this.running ? undefined : resolve())));
  }
}
