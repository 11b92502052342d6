// Once one key of a burst of typing is dropped, so is the rest. Otherwise a lease that ended in the middle of
// `echo rm -rf x` would let its second half through.

/** A pause this long ends a burst: longer than the gaps within a typed line, short enough not to feel stuck. */
export const BURST_GAP_MS = 1000;

export class Burst {
  #lastDropped = -Infinity;

  constructor(private readonly now: () => number) {}

  get dropping(): boolean {
    return this.now() - this.#lastDropped < BURST_GAP_MS;
  }

  drop(): void {
    this.#lastDropped = this.now();
  }

  end(): void {
    this.#lastDropped = -Infinity;
  }
}
