// Tells the second tap of a double tap from a new one. The first has emptied the box by then, so the second would be a
// bare Enter, which accepts the default of whatever is asked next.

/** Longer than the gap within a double tap, and shorter than it takes to read a new question. */
export const DOUBLE_TAP_MS = 700;

export class DoubleTapFilter {
  #last = -Infinity;

  /** The last send began or ended only just now. On a slow network, its end is what empties the box. */
  get tooSoon(): boolean {
    return performance.now() - this.#last < DOUBLE_TAP_MS;
  }

  async run(send: () => Promise<unknown> | void): Promise<void> {
    if (this.tooSoon) return;
    const began = (this.#last = performance.now());
    await send();
    if (this.#last === began) this.#last = performance.now();
  }

  /** The person has written or pressed something else, so their next tap is meant. */
  reset(): void {
    this.#last = -Infinity;
  }
}
