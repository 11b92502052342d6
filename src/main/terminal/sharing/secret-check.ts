// The wait between a password being given and its program saying what it makes of it. Echo is on again by then, and a
// person who knows that they mistyped is already retyping, so the password box keeps the keyboard throughout.
import { Signal } from '@shared/signal';
import type { Shell } from '../shells/shell';
import type { Attention } from './attention';

/** sudo, su and sshd delay a wrong password by 2 to 5 s. */
const LONGEST_DELAY_MS = 10_000;
/** A refusal is a line or two. A program that prints more than this has got on with its work. */
const REFUSAL_BYTES = 512;

export class SecretCheck {
  readonly changed = new Signal();
  /** The words of the password prompt that is waiting, or was last. */
  #prompt: string | undefined;
  #asking = false;
  #check: { timer: NodeJS.Timeout; from: number } | undefined;

  constructor(
    private readonly shell: Shell,
    attention: Attention,
  ) {
    attention.changed.on(() => {
      const { question } = attention;
      const wasAsking = this.#asking;
      this.#asking = question?.wanting === 'secret';
      // An answered prompt that is still on the cursor's line can pass for an ordinary question.
      if (question && (this.#asking || question.prompt !== this.#prompt)) this.#end();
      if (this.#asking) this.#prompt = question?.prompt;
      else if (wasAsking && !question) this.#begin();
    });
    for (const source of [shell.printed, shell.commands.changed, shell.stopped])
      source.on(() => this.#check && this.#isOver(this.#check.from) && this.#end());
  }

  get underWay(): boolean {
    return this.#check !== undefined;
  }

  #isOver(from: number): boolean {
    return !this.shell.unprompted || this.shell.output.log.end - from > REFUSAL_BYTES;
  }

  #begin(): void {
    const from = this.shell.output.log.end;
    if (this.#isOver(from)) return;
    this.#check = { from, timer: setTimeout(() => this.#end(), LONGEST_DELAY_MS) };
    this.changed.emit();
  }

  #end(): void {
    if (!this.#check) return;
    clearTimeout(this.#check.timer);
    this.#check = undefined;
    this.changed.emit();
  }
}
