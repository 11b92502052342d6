// What a password box holds and says, on the desktop and on a phone. A box that is in use outlasts its prompt:
// otherwise the rest of a half-typed password, or one retyped during a wrong one's delay, would fall into a terminal.
import { createStore } from 'zustand/vanilla';
import { messageOf } from '@shared/errors';
import type { SharingState } from '@shared/state';
import { Unconfirmed } from '../../client/unconfirmed';

export type Secret = NonNullable<SharingState['secret']>;
export type Prompts = Pick<SharingState, 'secret' | 'checkingSecret'>;

export interface EntryState {
  /** The prompt that the box is for. Null while there is no box. */
  secret: Secret | null;
  text: string;
  /** In `checking`, the program has its answer and may yet ask again. */
  phase: 'asking' | 'sending' | 'checking' | 'gone';
  /** The same command has asked the same thing again, which usually means that the answer was wrong. */
  again: boolean;
  /** `text` is a whole password, on which Enter has been pressed, and not the start of one. */
  entered: boolean;
  failure: string | undefined;
  /** A password went out for this prompt, and no reply came. */
  unconfirmed: boolean;
}

const CLOSED: EntryState = {
  secret: null,
  text: '',
  phase: 'asking',
  again: false,
  entered: false,
  failure: undefined,
  unconfirmed: false,
};

const MAY_HAVE_ARRIVED = new Unconfirmed('the password').message;

const sameQuestion = (one: Secret, other: Secret | null): boolean =>
  one.text === other?.text && one.program === other.program && one.command === other.command;

/** What the box must say in place of its usual words, if anything. */
export function newsOf(state: EntryState): { text: string; problem: boolean } | undefined {
  const { secret, phase, again, entered, failure, unconfirmed } = state;
  if (!secret) return undefined;
  if (phase === 'sending') return { text: 'Sending…', problem: false };
  if (phase === 'checking')
    return { text: `Sent. What you type waits here, in case ${secret.program} asks again.`, problem: false };
  if (phase === 'gone') {
    const outcome = unconfirmed ? MAY_HAVE_ARRIVED : 'What is in this box will not be sent.';
    return { text: `That prompt is no longer waiting. ${outcome}`, problem: true };
  }
  if (failure) return { text: unconfirmed ? MAY_HAVE_ARRIVED : failure, problem: true };
  if (!again) return undefined;
  return {
    text: `${secret.program} asks again.${entered ? ' Send this, or type over it.' : ''}`,
    problem: true,
  };
}

export class SecretEntry {
  readonly store = createStore<EntryState>(() => CLOSED);
  #prompts: Prompts = { secret: null, checkingSecret: false };
  /** The last prompt that was answered from here. The services' state may still show it. */
  #answered: number | undefined;
  #inUse = false;

  follow(prompts: Prompts): void {
    this.#prompts = prompts;
    this.#settle();
  }

  /** A box that is in use stays when its prompt goes, even while it is empty. Writing in it counts as use. */
  setInUse(inUse: boolean): void {
    this.#inUse = inUse;
    this.#settle();
  }

  write(text: string): void {
    this.#inUse = true;
    this.store.setState({ text, entered: false });
  }

  /** Throws away what was typed. The box goes too, unless a prompt is waiting. */
  dismiss(): void {
    if (this.store.getState().phase === 'asking') this.store.setState({ text: '' });
    else this.store.setState(CLOSED);
    this.#settle();
  }

  /** Sends nothing unless the prompt is waiting. `deliver` throws `Unconfirmed` if the password may have been typed. */
  async send(deliver: (text: string, prompt: number) => Promise<unknown>): Promise<void> {
    const { secret, text, phase } = this.store.getState();
    if (!secret || phase !== 'asking') return this.store.setState({ entered: text !== '' });
    this.store.setState({ text: '', phase: 'sending', entered: false, failure: undefined });
    try {
      await deliver(text, secret.prompt);
      this.#answered = secret.prompt;
      if (this.#isSending(secret)) this.store.setState({ phase: 'checking', unconfirmed: false });
    } catch (error) {
      if (this.#isSending(secret)) {
        this.store.setState((now) => ({
          text: now.text || text,
          phase: 'asking',
          failure: messageOf(error),
          unconfirmed: now.unconfirmed || error instanceof Unconfirmed,
        }));
      }
    }
    this.#settle();
  }

  /** False once the box has been dismissed. */
  #isSending(secret: Secret): boolean {
    const now = this.store.getState();
    return now.phase === 'sending' && now.secret === secret;
  }

  #settle(): void {
    const { secret, text, phase, entered, unconfirmed } = this.store.getState();
    if (phase === 'sending') return;
    const { secret: latest, checkingSecret } = this.#prompts;
    const waiting = latest?.prompt === this.#answered ? null : latest;
    if (waiting && waiting.prompt === secret?.prompt) return this.store.setState({ phase: 'asking' });
    const again = waiting !== null && sameQuestion(waiting, secret);
    // What was typed for one question is never offered to another.
    if (waiting && (text === '' || again))
      return this.store.setState({
        ...CLOSED,
        secret: waiting,
        text,
        again,
        entered: entered || unconfirmed,
      });
    if (!secret || (phase === 'checking' && !waiting && (checkingSecret || latest))) return;
    const wanted = text !== '' || unconfirmed || (this.#inUse && phase !== 'checking');
    if (!wanted) this.#inUse = false;
    this.store.setState(wanted ? { phase: 'gone' } : CLOSED);
  }
}
