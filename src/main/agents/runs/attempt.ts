// One attempt to run a provider, for a conversation or a child, from when it is asked for until it has stopped. It
// writes what the provider says to the transcript, and passes on the events that concern turns.
import type { SubagentSource } from 'tandem-extension';
import { messageOf } from '@shared/errors';
import type { Failure, ProviderEvents, ProviderSetup } from '../providers/adapter';
import type { Subagent } from '../subagents/subagent';
import type { Transcript } from '../transcript/transcript';
import { TranscriptWriter } from '../transcript/writer';
import { Delegation } from './delegation';
import type { OpenCall } from './open-calls';
import type { Run, RunEvents, RunRequest } from './run';

export interface TurnEvents extends Omit<RunEvents, 'text' | 'tool' | 'notice' | 'ask' | 'subagent'> {
  mayAsk(): boolean;
}

/** It is a function because the person may change the mode while the rest is made ready. */
export type Choices = () => Pick<ProviderSetup, 'mode' | 'login'>;

/** What an attempt needs of the pane that it runs for. */
export interface AttemptOwner extends Pick<ProviderEvents, 'ask'> {
  providerName(): string;
  prepare(choices: Choices): Promise<RunRequest | Failure>;
  start(request: RunRequest, events: RunEvents): Run;
  announce(source: SubagentSource): Subagent;
}

export class Attempt {
  /** Resolves when the provider's process is there, or has failed. */
  readonly ready: Promise<void>;
  run: Run | undefined;
  /** It has said which modes it has, if any, which ends its handshake. */
  described = false;
  readonly #writer: TranscriptWriter;
  readonly #delegation: Delegation;
  #questions = new AbortController();
  #confused = false;
  #stopped = false;

  constructor(transcript: Transcript, owner: AttemptOwner, choices: Choices, turns: TurnEvents) {
    this.#writer = new TranscriptWriter(transcript);
    this.#delegation = new Delegation((source) => owner.announce(source));
    this.ready = owner
      .prepare(choices)
      .then((request) => {
        if ('kind' in request) return request;
        if (!this.#stopped) this.run = owner.start(request, this.#events(transcript, owner, turns));
        return undefined;
      })
      .catch((error: unknown): Failure => ({
        kind: 'error',
        text: `${owner.providerName()} could not be started: ${messageOf(error)}`,
      }))
      .then((failure) => {
        if (failure && !this.#stopped) turns.failed(failure);
      });
  }

  callsOf(tool: string): OpenCall[] {
    return this.#delegation.open.of(tool);
  }

  withdrawQuestions(): void {
    this.#questions.abort();
    this.#questions = new AbortController();
  }

  /** Nothing more will be heard of the calls that are still running. */
  abandon(): void {
    this.#writer.abandon();
    this.#delegation.abandon();
  }

  stop(failure?: Failure): void {
    this.#stopped = true;
    this.run?.stop();
    this.withdrawQuestions();
    this.#writer.abandon();
    this.#delegation.close(failure ? { state: 'failed', text: failure.text } : { state: 'stopped' });
  }

  #events(transcript: Transcript, owner: AttemptOwner, turns: TurnEvents): RunEvents {
    const writer = this.#writer;
    return {
      ...turns,
      describe: (abilities) => {
        if (abilities.modes) this.described = true;
        turns.describe(abilities);
      },
      text: (key, kind, more) => writer.text(key, kind, more),
      tool: (key, changes) => this.#delegation.tool(writer, key, changes),
      subagent: (key, news) => this.#delegation.hear(key, news),
      notice: (text) => void transcript.add({ kind: 'notice', text }),
      ask: async (request, withdrawn) => {
        if (!turns.mayAsk()) return undefined;
        const { signal } = this.#questions;
        const verdict = await owner.ask(request, withdrawn ? AbortSignal.any([signal, withdrawn]) : signal);
        writer.noteAnswered();
        return verdict;
      },
      confused: (failure) => {
        // Once, since a provider that logs to its output would otherwise bury the conversation.
        if (!this.#confused) turns.confused(failure);
        this.#confused = true;
      },
    };
  }
}
