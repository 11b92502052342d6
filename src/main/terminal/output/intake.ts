// Passes a transport's output on in slices, for a few milliseconds in each turn of the event loop. While some waits the
// transport is paused, so a program whose output is slow to parse holds up only itself.
import type { Size } from '@shared/size';
import { firstSliceLength, TURN_MS } from '@shared/terminal/slices';
import type { Transport } from '../transport';

export interface IntakeOptions {
  transport(): Pick<Transport, 'setPaused' | 'durability'>;
  size(): Size;
  take(bytes: Buffer): void;
}

interface Chunk {
  /** What has not been passed on yet. */
  bytes: Buffer;
  /** These two are as the durable shell gave them when the chunk arrived. */
  late: boolean;
  endPosition: number;
}

export class Intake {
  /** The bytes that were last passed on were printed while Tandem was away. */
  late = false;
  #waiting: Chunk[] = [];
  #onEmpty: (() => void) | undefined;
  #spentMs = 0;
  #turnBegun = false;
  /** The reasons for which the transport is paused. */
  readonly #paused = { behind: false, asked: false };

  constructor(private readonly options: IntakeOptions) {}

  /** How far a durable shell's position is ahead of what has been passed on. */
  get lag(): number {
    const [next] = this.#waiting;
    const position = this.options.transport().durability?.position;
    return next && position !== undefined ? position - next.endPosition + next.bytes.length : 0;
  }

  get holdsLate(): boolean {
    return this.#waiting[0]?.late ?? false;
  }

  push(bytes: Buffer): void {
    const { late = false, position = 0 } = this.options.transport().durability ?? {};
    this.#waiting.push({ bytes, late, endPosition: position });
    this.#work();
  }

  /** Calls `done` once all that was pushed has been passed on, which is usually at once. */
  whenEmpty(done: () => void): void {
    if (this.#waiting.length === 0) done();
    else this.#onEmpty = done;
  }

  /** Pauses the transport for the caller's own reason, whether or not output waits here. */
  setPaused(paused: boolean): void {
    this.#paused.asked = paused;
    this.options.transport().setPaused(paused || this.#paused.behind);
  }

  /** Passes on all that waits, however long that takes. */
  flush(): void {
    while (this.#waiting.length > 0) this.#passSlice();
  }

  /** Drops all that waits. */
  clear(): void {
    this.#waiting = [];
    this.#onEmpty = undefined;
  }

  #work(): void {
    if (!this.#turnBegun) setImmediate(() => this.#nextTurn());
    this.#turnBegun = true;
    while (this.#waiting.length > 0 && this.#spentMs < TURN_MS) {
      const start = performance.now();
      this.#passSlice();
      this.#spentMs += performance.now() - start;
    }
    const behind = this.#waiting.length > 0;
    // A durable shell ignores a pause while it attaches, so the pause is repeated for as long as output waits.
    if (behind || this.#paused.behind) {
      this.#paused.behind = behind;
      this.setPaused(this.#paused.asked);
    }
    if (behind) return;
    const done = this.#onEmpty;
    this.#onEmpty = undefined;
    done?.();
  }

  #nextTurn(): void {
    this.#turnBegun = false;
    this.#spentMs = 0;
    if (this.#waiting.length > 0 || this.#paused.behind || this.#onEmpty) this.#work();
  }

  #passSlice(): void {
    const [chunk] = this.#waiting;
    if (!chunk) return;
    const slice = chunk.bytes.subarray(0, firstSliceLength(chunk.bytes, this.options.size()));
    chunk.bytes = chunk.bytes.subarray(slice.length);
    if (chunk.bytes.length === 0) this.#waiting.shift();
    this.late = chunk.late;
    this.options.take(slice);
  }
}
