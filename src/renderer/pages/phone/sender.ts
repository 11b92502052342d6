// Sends a shell input one piece at a time, so that it arrives in order. Each has an id, so a retry types nothing twice.
import type { Input, Output } from '@shared/api';
import { Unconfirmed } from '../../client/unconfirmed';
import { deliver, newId } from './deliver';

export type Typed = Pick<Input<'viewer.input'>, 'text' | 'key' | 'generation'>;
type Posted = Typed & { input_id: string };
type Answer = Output<'viewer.input'>;

export class Sender {
  readonly #post: (input: Posted, signal: AbortSignal) => Promise<Answer>;
  /** Whether all that is ahead in the queue was written. */
  #queue: Promise<boolean> | undefined;
  /** Text that may or may not have arrived. While it stays in its box, sending it again is a retry of it. */
  #unconfirmed: Posted | undefined;

  constructor(post: (input: Posted, signal: AbortSignal) => Promise<Answer>) {
    this.#post = post;
  }

  /** The box has been emptied, so whatever is written there next is new, even if it reads the same. */
  forget(): void {
    this.#unconfirmed = undefined;
  }

  /**
   * Gives nothing for input that was dropped because what it followed was not written. `repeated` is set only when the
   * person sent the text again, and an earlier try turned out to have arrived.
   */
  send(typed: Typed): Promise<Answer | undefined> {
    const answer = (this.#queue ?? Promise.resolve(true)).then((clear) =>
      clear ? this.#deliver(typed) : undefined,
    );
    const queue = answer
      .then(
        (outcome) => outcome?.written === true,
        () => false,
      )
      .finally(() => {
        if (this.#queue === queue) this.#queue = undefined;
      });
    this.#queue = queue;
    return answer;
  }

  async #deliver(typed: Typed): Promise<Answer> {
    const earlier = this.#unconfirmed?.text === typed.text ? this.#unconfirmed : undefined;
    const input = { ...(earlier ?? { ...typed, input_id: newId() }), key: typed.key };
    if (typed.text) this.#unconfirmed = input;
    let open = false;
    try {
      const what = typed.text ? 'this text' : 'that key';
      const answer = await deliver(what, (signal) => this.#post(input, signal), earlier !== undefined);
      return { ...answer, repeated: earlier && answer.repeated };
    } catch (error) {
      open = error instanceof Unconfirmed && !error.refusal;
      throw error;
    } finally {
      if (typed.text && !open) this.forget();
    }
  }
}
