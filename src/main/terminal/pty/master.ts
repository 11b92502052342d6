// Tandem's end of a Unix PTY. It owns the descriptor: nothing is read or written once it is closed, because
// the next file to be opened gets the same number.
import { readSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { unless } from '@system/errors';

/** More than a PTY gives in one read. */
const READ_BYTES = 64 * 1024;
/** Node copies this much into a pool of its own. */
const SMALL_BYTES = 512;
/** Several times what a kernel holds for a PTY; any more comes from a background job that is still printing. */
const DRAIN_BYTES = 512 * 1024;
/** How often to look for output while no process has the terminal open; one may yet open `/dev/tty`. */
const UNOPENED_POLL_MS = 50;
/** Nothing to read or no room to write; or nobody has the other end open. */
const NOT_NOW = ['EAGAIN', 'EINTR', 'EIO', 'ENXIO'];

/**
 * A stream destroys itself, and its descriptor, when the other end is closed. That is too early twice over:
 * libuv reports the end while output is still unread, and closing hangs up on a process that has closed its
 * standard streams but not yet exited. This one keeps the descriptor until it is released.
 */
class HeldStream extends ReadStream {
  onStopped: (() => void) | undefined;
  private released = false;
  private finishDestroying: (() => void) | undefined;

  override _destroy(_error: Error | null, done: (error?: Error | null) => void): void {
    if (this.released) return super._destroy(null, done);
    this.finishDestroying = () => super._destroy(null, done);
    this.onStopped?.();
  }

  release(): void {
    this.released = true;
    if (this.finishDestroying) this.finishDestroying();
    else this.destroy();
  }
}

export class Master {
  private readonly buffer = Buffer.allocUnsafe(READ_BYTES);
  private readonly stream: HeldStream;
  /** What is left of the buffer that large reads are copied into. One each would be a fifth of a flood's cost. */
  private slab: Buffer = Buffer.alloc(0);
  private poll: NodeJS.Timeout | undefined;
  private open = true;
  private paused = false;

  constructor(
    private readonly descriptor: number,
    private readonly onBytes: (chunk: Buffer) => void,
  ) {
    // With `onread` the stream buffers nothing, so what it read always comes before what `drain` reads.
    const callback = (length: number): boolean => {
      this.deliver(length);
      return !this.paused;
    };
    this.stream = new HeldStream(descriptor, { onread: { buffer: this.buffer, callback } });
    this.stream.onStopped = () => {
      this.poll = setInterval(() => this.paused || this.drain(), UNOPENED_POLL_MS);
      this.drain();
    };
    this.stream.on('end', () => this.stream.destroy());
    this.stream.resume();
  }

  /** Gives how many of the bytes the terminal had room for. */
  write(bytes: Buffer): number {
    return this.open ? (unless(NOT_NOW, () => writeSync(this.descriptor, bytes)) ?? 0) : 0;
  }

  /** One more read may be delivered after a pause. */
  setPaused(paused: boolean): void {
    this.paused = paused;
    if (!paused && !this.stream.destroyed) this.stream.resume();
  }

  /** Delivers the output that is still in the terminal, then hangs up. */
  close(): void {
    if (!this.open) return;
    try {
      this.drain();
    } finally {
      this.open = false;
      clearInterval(this.poll);
      this.stream.release();
    }
  }

  private drain(): void {
    for (let total = 0; this.open && total < DRAIN_BYTES;) {
      const length = unless(NOT_NOW, () => readSync(this.descriptor, this.buffer));
      if (!length) return;
      total += length;
      this.deliver(length);
    }
  }

  private deliver(length: number): void {
    if (length < SMALL_BYTES) return this.onBytes(Buffer.from(this.buffer.subarray(0, length)));
    if (this.slab.length < length) this.slab = Buffer.allocUnsafeSlow(READ_BYTES);
    const chunk = this.slab.subarray(0, this.buffer.copy(this.slab, 0, 0, length));
    this.slab = this.slab.subarray(length);
    this.onBytes(chunk);
  }
}
