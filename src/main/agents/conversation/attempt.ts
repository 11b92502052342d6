// A conversation's hold on a provider, from when one is asked for until it has stopped. It writes down what the
// provider says, and passes on what concerns turns.
import { messageOf } from '@shared/errors';
import { Delegation } from './delegation';
import type { OpenCall } from './open-calls';
import type { Failure } from './provider';
import type { Run, RunEvents } from './run';
import type { Surroundings } from './surroundings';
import type { Transcript } from './transcript';
import { TranscriptWriter } from './transcript-writer';

export interface TurnEvents extends Omit<
  RunEvents,
  'describe' | 'text' | 'tool' | 'notice' | 'ask' | 'subagent'
> {
  mayAsk(): boolean;
}

export type Footing = Pick<Surroundings, 'providerName' | 'describe' | 'start' | 'ask' | 'announce'>;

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

  constructor(transcript: Transcript, around: Footing, mode: () => string | null, turns: TurnEvents) {
    this.#writer = new TranscriptWriter(transcript);
    this.#delegation = new Delegation((source) => around.announce(source));
    this.ready = around
      .start(mode, this.#events(transcript, around, turns), () => !this.#stopped)
      .catch((error: unknown): Failure => ({
        kind: 'error',
        text: `${around.providerName()} could not be started: ${messageOf(error)}`,
      }))
      .then((started) => {
        if (!started) return;
        if ('kind' in started) return this.#stopped ? undefined : turns.failed(started);
        if (this.#stopped) started.stop();
        else this.run = started;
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

  #events(transcript: Transcript, around: Footing, turns: TurnEvents): RunEvents {
    const writer = this.#writer;
    return {
      ...turns,
      describe: (abilities) => {
        if (abilities.modes) this.described = true;
        around.describe(abilities);
      },
      text: (key, kind, more) => writer.text(key, kind, more),
      tool: (key, changes) => this.#delegation.tool(writer, key, changes),
      subagent: (key, news) => this.#delegation.hear(key, news),
      notice: (text) => void transcript.add({ kind: 'notice', text }),
      ask: async (request, withdrawn) => {
        if (!turns.mayAsk()) return undefined;
        const { signal } = this.#questions;
        const verdict = await around.ask(request, withdrawn ? AbortSignal.any([signal, withdrawn]) : signal);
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
