// Input on its way to a process. Node cannot be told when a PTY has room again, so what does not fit waits
// here and is offered on a timer that slows down while nothing is being read.

/** Far more than anyone pastes, and little enough that many stuck shells cannot exhaust memory. */
export const INPUT_QUEUE_BYTES = 8 * 1024 * 1024;
/** The most that is offered in one turn of the event loop, so that a paste holds up no other pane. */
const OFFER_BYTES = 64 * 1024;
const FIRST_RETRY_MS = 1;
/** A stuck process costs about thirty wake-ups a second, and one that resumes is fed before anyone notices. */
const SLOWEST_RETRY_MS = 32;

/** Takes as many bytes as fit, without blocking or keeping the buffer, and says how many that was. */
export type InputSink = (bytes: Buffer) => number;

export class InputQueue {
  /** What waits is `storage[start, end)`: one buffer, so that a million single keys cost a million bytes. */
  private storage = Buffer.alloc(0);
  private start = 0;
  private end = 0;
  /** Set exactly while something waits. */
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(private readonly sink: InputSink) {}

  /** Takes all of the bytes or none. False when it is closed, or the process is not reading and too much waits. */
  write(bytes: Buffer): boolean {
    if (this.closed || this.end - this.start + bytes.length > INPUT_QUEUE_BYTES) return false;
    if (bytes.length === 0) return true;
    this.append(bytes);
    if (this.timer === undefined) this.offer(FIRST_RETRY_MS);
    return true;
  }

  /** Forgets what still waits, so that an interrupt does not queue behind a large paste. */
  discard(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.storage = Buffer.alloc(0);
    this.start = this.end = 0;
  }

  /** The sink is never called after this. */
  close(): void {
    this.closed = true;
    this.discard();
  }

  private append(bytes: Buffer): void {
    if (this.end + bytes.length > this.storage.length) {
      const waiting = this.storage.subarray(this.start, this.end);
      this.storage = Buffer.alloc(2 * waiting.length + bytes.length);
      this.start = 0;
      this.end = waiting.copy(this.storage);
    }
    this.end += bytes.copy(this.storage, this.end);
  }

  private offer(retryMs: number): void {
    const taken = this.sink(this.storage.subarray(this.start, Math.min(this.end, this.start + OFFER_BYTES)));
    this.start += taken;
    if (this.start >= this.end) return this.discard();
    const delay = taken > 0 ? FIRST_RETRY_MS : retryMs;
    this.timer = setTimeout(() => this.offer(Math.min(2 * delay, SLOWEST_RETRY_MS)), delay);
  }
}
