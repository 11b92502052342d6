// Puts off a write, so that the changes made meanwhile share it, and tries again for as long as it fails. The owner
// keeps the changes themselves, since its reads must see them.

/** False if the write did not happen. `waitedMs` is how long it was put off. */
type Write = (waitedMs: number) => boolean;

export class WriteBehind {
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly delayMs: number,
    private readonly write: Write,
  ) {}

  get pending(): boolean {
    return this.#timer !== undefined;
  }

  /** A write that is pending keeps its time, so a stream of changes cannot put it off for ever. */
  soon(ms = this.delayMs): void {
    this.#timer ??= setTimeout(() => this.now(() => this.write(ms)), ms);
  }

  /** Writes at once, in place of the pending write. False if that failed, and will be tried again. */
  now(write = this.write): boolean {
    this.cancel();
    const written = write(0);
    if (!written) this.soon();
    return written;
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
