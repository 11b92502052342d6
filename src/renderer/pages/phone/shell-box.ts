// The text that is being written for one shell, and the keys sent to it. The link delivers each input at most once;
// the box sends them one at a time, keeps the text until it has been typed, and says what became of it.
import { createStore } from 'zustand/vanilla';
import type { Input, Output } from '@shared/api';
import type { Refusal } from '@shared/api/shells';
import { NotSent, Unanswered } from '@shared/client/link';
import { messageOf } from '@shared/errors';
import { Unconfirmed } from '../../client/unconfirmed';

/** Keys that arrived later than this would meet a screen that the person has not seen. */
export const GIVE_UP_MS = 5000;

const REFUSALS: Partial<Record<Refusal, string>> = {
  agent_lease: 'an agent is using this shell. Wait a moment, or take over.',
  not_running: 'this shell has exited.',
  disconnected: 'this shell is not connected just now.',
  input_full: 'the program is not reading what it was already sent. Ctrl+C interrupts it.',
};

type Typed = Pick<Input<'viewer.input'>, 'text' | 'key' | 'generation'>;
type Answer = Output<'viewer.input'>;
/** Settles as `Link.call` does. */
type Post = (typed: Typed, until: AbortSignal) => Promise<Answer>;

function refusalWords({ reason, partly }: Answer): string | undefined {
  const outcome = partly ? 'The text was typed, but not the key after it' : 'Not sent';
  return reason && `${outcome}: ${REFUSALS[reason] ?? 'the shell refused it.'}`;
}

function failureWords(error: unknown, what: string): string {
  if (error instanceof Unanswered) return `${new Unconfirmed(what).message} ${error.message}`;
  return `Not sent. ${error instanceof NotSent ? 'Tandem cannot be reached.' : messageOf(error)}`;
}

export class ShellBox {
  /** It is never saved, since the draft may be a secret. */
  readonly store = createStore<{ draft: string; problem?: string | undefined }>(() => ({ draft: '' }));
  /** Whether all that is ahead in the queue was typed in time. */
  #queue: Promise<boolean> | undefined;
  /** The input that has the draft, until its outcome is known or the box is emptied. */
  #sending: Typed | undefined;

  constructor(private readonly post: Post) {}

  /** Once the box has been emptied, whatever is written there is new, even if it reads the same. */
  write(draft: string): void {
    if (draft === '') this.#sending = undefined;
    this.store.setState({ draft });
  }

  /** `typed.text` is the draft as the shell should get it, or empty for a key alone. */
  async send(typed: Typed): Promise<void> {
    if (typed.text && this.#sending) return;
    if (typed.text) this.#sending = typed;
    const draft = this.store.getState().draft;
    this.store.setState({ problem: undefined });
    const queue = (this.#queue ?? Promise.resolve(true)).then((clear) => {
      if (clear) return this.#deliver(typed, draft);
      if (this.#sending === typed) this.#sending = undefined;
      return false;
    });
    this.#queue = queue;
    await queue;
    if (this.#queue === queue) this.#queue = undefined;
  }

  /** Gives whether it was typed in time. An outcome that is known only later is still told. */
  #deliver(typed: Typed, draft: string): Promise<boolean> {
    const what = typed.text ? 'this text' : 'that key';
    const tell = (problem: string | undefined): void => this.store.setState({ problem });
    const until = new AbortController();
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        const next = typed.text ? 'It stays here until that is known.' : 'Nothing after it was sent.';
        tell(`${new Unconfirmed(what).message} ${next}`);
        until.abort();
        resolve(false);
      }, GIVE_UP_MS);
      const answered = (answer: Answer): boolean => {
        if (answer.reason) tell(refusalWords(answer));
        else if (until.signal.aborted) tell(`Tandem has answered: ${what} did arrive, and was typed once.`);
        const now = this.store.getState().draft;
        if (this.#sending === typed && (answer.written || answer.partly) && now.startsWith(draft))
          this.store.setState({ draft: now.slice(draft.length) });
        return answer.written;
      };
      void this.post(typed, until.signal)
        .then(answered, (error: unknown) => tell(failureWords(error, what)))
        .then((written) => {
          clearTimeout(timer);
          if (this.#sending === typed) this.#sending = undefined;
          return resolve(written === true);
        });
    });
  }
}
