// A sign is a private OSC sequence that the keeper script prints to say something, such as that the shell has exited.
// One may land in the middle of a program's own character or sequence, so they are taken out before any other parsing.

export interface Sign {
  word: string;
  value: string;
  /** How much of the output it took up. */
  length: number;
}

/** Room for two pids and a device's name. */
const BODY_BYTES = 128;
const [BELL, ESC] = [0x07, 0x1b];

export class SignReader {
  readonly #opener: Buffer;
  #held: Buffer | undefined;

  /** `name` is the shell's random one, which no program prints by chance. */
  constructor(name: string) {
    this.#opener = Buffer.from(`\x1b]5379;${name};`);
  }

  get heldBytes(): number {
    return this.#held?.length ?? 0;
  }

  /** It holds back an end that may be the start of a sign. */
  *read(chunk: Buffer): Generator<Buffer | Sign> {
    let rest = this.#held ? Buffer.concat([this.#held, chunk]) : chunk;
    this.#held = undefined;
    for (let at = rest.indexOf(this.#opener); at >= 0; at = rest.indexOf(this.#opener)) {
      const body = at + this.#opener.length;
      const size = rest.subarray(body, body + BODY_BYTES).indexOf(BELL);
      if (size < 0 && rest.length - body < BODY_BYTES) return yield* this.#holdFrom(rest, at);
      if (size < 0) yield rest.subarray(0, body);
      else {
        if (at > 0) yield rest.subarray(0, at);
        const [word = '', value = ''] = rest.toString('latin1', body, body + size).split('=');
        yield { word, value, length: body + size + 1 - at };
      }
      rest = rest.subarray(body + size + 1);
    }
    const tail = rest.subarray(-this.#opener.length);
    const begun = tail.subarray(Math.max(0, tail.lastIndexOf(ESC)));
    const isStart = begun.equals(this.#opener.subarray(0, begun.length));
    yield* this.#holdFrom(rest, isStart ? rest.length - begun.length : rest.length);
  }

  *#holdFrom(bytes: Buffer, at: number): Generator<Buffer> {
    if (at < bytes.length) this.#held = Buffer.from(bytes.subarray(at));
    if (at > 0) yield bytes.subarray(0, at);
  }
}
