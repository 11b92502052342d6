// A process on a Windows pseudoconsole, as a transport. ConPTY gives text rather than bytes, and has neither
// a device nor signals.
import type { Size } from '@shared/size';
import { InputQueue } from '../input/queue';
import type { Transport, TransportEvents } from '../transport';
import type { Conpty } from './node-pty';

/** What Unix reports after a hang-up, for a console that was closed before Windows gave an exit code. */
const HUNG_UP = 129;
/** A program that was left running keeps the console open. Then the last output is what comes before this much quiet, */
const QUIET_MS = 300;
/** or within this time of the exit. */
const DRAIN_MS = 2000;

export class WindowsTransport implements Transport {
  readonly device = undefined;
  readonly input = new InputQueue((bytes) => this.send(bytes));
  /** Until its first output node-pty keeps input in a list of its own, which has no limit. */
  private ready = false;
  /** Its process is running, and nobody has closed it. */
  private live = true;
  private closed = false;
  private exited = false;
  private endCode: number | undefined;
  private quiet: NodeJS.Timeout | undefined;
  private drain: NodeJS.Timeout | undefined;

  constructor(
    private readonly conpty: Conpty,
    private readonly events: TransportEvents,
  ) {
    conpty.onText((text) => {
      this.ready = true;
      if (this.exited) return;
      if (this.endCode !== undefined) this.awaitQuiet(this.endCode);
      events.bytes(Buffer.from(text));
    });
    conpty.onEnded((code) => {
      this.stop();
      this.endCode = code;
      // A console that has yet to say anything is still connecting, and holds all that the program printed.
      if (this.ready) this.awaitQuiet(code);
      clearTimeout(this.drain);
      this.drain = setTimeout(() => this.exitAfterReading(code), DRAIN_MS);
    });
    conpty.onClosed((code) => {
      // The console can close a moment before Windows gives the code.
      if (code === undefined) this.drain ??= setTimeout(() => this.exit(HUNG_UP), DRAIN_MS);
      else this.exit(code);
    });
  }

  /** 0 for a moment after the spawn, until the console has connected. */
  get pid(): number {
    return this.conpty.pid();
  }

  setPaused(paused: boolean): void {
    if (this.live) this.conpty.setPaused(paused);
  }

  resize(size: Size): void {
    if (this.live) this.conpty.resize(size);
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.stop();
    this.conpty.kill();
    // A process that had yet to start has no exit to report.
    if (this.pid === 0) queueMicrotask(() => this.exit(HUNG_UP));
  }

  private awaitQuiet(code: number): void {
    clearTimeout(this.quiet);
    this.quiet = setTimeout(() => this.exitAfterReading(code), QUIET_MS);
  }

  /** After a stall, Node runs its timers before it reads what has arrived meanwhile. */
  private exitAfterReading(code: number): void {
    setImmediate(() => this.exit(code));
  }

  private exit(code: number): void {
    if (this.exited) return;
    this.exited = true;
    clearTimeout(this.quiet);
    clearTimeout(this.drain);
    this.close();
    this.events.exit(code);
  }

  private send(bytes: Buffer): number {
    if (!this.ready || this.conpty.unsent() > 0) return 0;
    this.conpty.write(Buffer.from(bytes));
    return bytes.length;
  }

  private stop(): void {
    this.setPaused(false);
    this.live = false;
    this.input.close();
  }
}
