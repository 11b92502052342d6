// A process on a Windows pseudoconsole, as a transport. ConPTY gives text rather than bytes, and has neither
// a device nor signals.
import type { Size } from '@shared/size';
import { InputQueue } from '../input/queue';
import type { Transport, TransportEvents } from '../transport';
import type { Conpty } from './node-pty';

/** What Unix reports after a hang-up, for a console that was closed before Windows gave an exit code. */
const HUNG_UP = 129;
/** node-pty drops unread output a second after the exit, so a pause must end well within that. */
const EXIT_POLL_MS = 100;

export class WindowsTransport implements Transport {
  readonly device = undefined;
  readonly input = new InputQueue((bytes) => this.send(bytes));
  /** Until its first output node-pty keeps input in a list of its own, which has no limit. */
  private ready = false;
  private live = true;
  private exited = false;
  private pause: NodeJS.Timeout | undefined;

  constructor(
    private readonly conpty: Conpty,
    events: TransportEvents,
  ) {
    conpty.onText((text) => {
      this.ready = true;
      if (!this.exited) events.bytes(Buffer.from(text));
    });
    conpty.onExit((code) => {
      if (this.exited) return;
      this.exited = true;
      this.stop();
      events.exit(code ?? HUNG_UP);
    });
  }

  /** 0 for a moment after the spawn, until the console has connected. */
  get pid(): number {
    return this.conpty.pid();
  }

  setPaused(wanted: boolean): void {
    const paused = wanted && this.live && !this.conpty.ended();
    if (paused === (this.pause !== undefined)) return;
    clearInterval(this.pause);
    this.pause = paused ? setInterval(() => this.setPaused(true), EXIT_POLL_MS) : undefined;
    this.conpty.setPaused(paused);
  }

  resize(size: Size): void {
    if (this.live && !this.conpty.ended()) this.conpty.resize(size);
  }

  close(): void {
    if (!this.live) return;
    this.stop();
    if (!this.conpty.ended()) this.conpty.kill();
  }

  private send(bytes: Buffer): number {
    if (!this.ready || this.conpty.ended() || this.conpty.unsent() > 0) return 0;
    this.conpty.write(Buffer.from(bytes));
    return bytes.length;
  }

  private stop(): void {
    this.live = false;
    this.setPaused(false);
    this.input.close();
  }
}
