// A repository's commands run only once the person has seen and allowed them. What was allowed is kept by digest, so a
// command that changes, on any branch, is asked about again.
import { once } from 'node:events';
import { basename } from 'node:path';
import { PROJECT_FILE } from '@shared/project';
import type { ProjectCommand } from '../repository/project/commands';
import type { Store } from '../storage/database/store';
import type { Approvals } from '../workspace/approvals/approvals';
import type { Pane } from '../workspace/panes/pane';

export interface Question {
  repository: string;
  /** Read again after each answer, since a file may change while the person reads. */
  commands(): ProjectCommand[];
  /** Those that are about to run. All are shown and allowed together. */
  needs(command: ProjectCommand): boolean;
  /** Where to ask. It is called again if that pane closes. */
  pane(): Pane | undefined;
  signal: AbortSignal;
  /** Called if the person has to be asked. */
  asking?(): void;
}

export class Trust {
  /** The repository of each digest. */
  readonly #allowed: Map<string, string>;
  /** Worktrees that are made together share one approval. */
  readonly #asking = new Map<string, Promise<boolean | undefined>>();

  constructor(
    private readonly store: Store,
    private readonly approvals: Approvals,
  ) {
    this.#allowed = new Map(store.worktrees.trusted().map(({ digest, repository }) => [digest, repository]));
  }

  allows({ digest }: ProjectCommand): boolean {
    return this.#allowed.has(digest);
  }

  allow(repository: string, commands: readonly ProjectCommand[]): void {
    const digests = commands.map(({ digest }) => digest);
    for (const digest of digests) this.#allowed.set(digest, repository);
    this.store.worktrees.trust(repository, digests);
  }

  /** Gives the needed commands once they are allowed, or else `denied`, or `withdrawn` if nobody is left to ask. */
  async obtain(question: Question): Promise<ProjectCommand[] | 'denied' | 'withdrawn'> {
    const { repository, signal } = question;
    while (!signal.aborted) {
      const commands = question.commands();
      const needed = commands.filter((command) => question.needs(command));
      if (needed.every((command) => this.allows(command))) return needed;
      const pane = question.pane();
      if (!pane) break;
      question.asking?.();
      const key = commands.map(({ digest }) => digest).join();
      const answer =
        this.#asking.get(key) ??
        this.#ask(pane, repository, commands, signal).finally(() => this.#asking.delete(key));
      this.#asking.set(key, answer);
      if ((await Promise.race([answer, once(signal, 'abort')])) === false) return 'denied';
    }
    return 'withdrawn';
  }

  async #ask(
    pane: Pane,
    repository: string,
    commands: readonly ProjectCommand[],
    signal: AbortSignal,
  ): Promise<boolean | undefined> {
    const again = [...this.#allowed.values()].includes(repository);
    const lines = commands.map((command) => {
      const { kind, name, text, scripts } = command;
      const label = [again && !this.allows(command) && 'CHANGED', kind, name].filter(Boolean).join(' ');
      const files =
        scripts.length > 0
          ? `\n  (with ${scripts.join(' and ')} as ${scripts.length > 1 ? 'they are' : 'it is'} now)`
          : '';
      // A line of a command must not pass for another command's label.
      return `${label}: ${text.replaceAll('\n', '\n    ')}${files}`;
    });
    const summary = again
      ? `The commands in ${basename(repository)}'s ${PROJECT_FILE} have changed. Allow them?`
      : `Allow the commands in ${basename(repository)}'s ${PROJECT_FILE}?`;
    const verdict = await this.approvals.ask(
      pane,
      { kind: 'project', summary, detail: lines.join('\n') },
      signal,
    );
    if (verdict?.allow) this.allow(repository, commands);
    return verdict?.allow;
  }
}
