// Decides when the rows of a screen's scrollback are compressed: a little at a time, soon after they were last used,
// and not while output is about to push them out anyway.
import { KIB } from '@shared/limits';
import type { NormalRows } from '@system/screen/internals';

/** Compressed together, in about a millisecond. Up to this many stay as they are. */
const BLOCK_ROWS = 128;
/** Longer than the pauses in a drag of a divider, each step of which unpacks every row. */
const REST_MS = 2000;
/** With more output than this since the rest began, the rows would not last. */
const BUSY_BYTES = 128 * KIB;

export class Packer {
  #timer: NodeJS.Timeout | undefined;
  #printed = 0;
  #packed = false;

  /** Nothing is packed unless `affordable`, since unpacking every row adds some 30 ms to a resize. */
  constructor(
    private readonly rows: NormalRows,
    private readonly affordable: () => boolean,
  ) {}

  /** The rows have been used, to take this much output or to be read. */
  stir(bytes = 0): void {
    this.#printed += bytes;
    if (!this.#timer && this.rows.history >= BLOCK_ROWS && this.affordable()) this.#packIn(REST_MS);
  }

  /** False if there was too little left to pack. */
  packBlock(rows = BLOCK_ROWS): boolean {
    const packed = this.rows.pack(rows);
    this.#packed ||= packed;
    return packed;
  }

  unpackAll(): void {
    if (this.#packed) this.rows.unpackAll();
    this.#packed = false;
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  #packIn(ms: number): void {
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#printed <= BUSY_BYTES && this.packBlock()) return this.#packIn(1);
      const busy = this.#printed > BUSY_BYTES;
      this.#printed = 0;
      if (busy) this.#packIn(REST_MS);
      else this.rows.releaseDropped();
    }, ms).unref();
  }
}
