// A process on a Unix PTY, as a transport. It ends with the process, even if a background job still has the
// terminal open.
import type { Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import type { System } from '@system/system';
import { InputQueue } from '../input/queue';
import type { Transport, TransportEvents } from '../transport';
import { Master } from './master';
import type { ForkedPty } from './node-pty';

export class UnixTransport implements Transport {
  readonly pid: number;
  readonly device: string;
  readonly input = new InputQueue((bytes) => this.master.write(bytes));
  private readonly pty: ForkedPty;
  private readonly master: Master;
  /** False after a hang-up or the exit, when the descriptor and the pid may soon be another's. */
  private live = true;

  constructor(
    private readonly system: System,
    fork: (exited: (code: number) => void) => ForkedPty,
    events: TransportEvents,
  ) {
    this.pty = fork((code) => {
      this.stop();
      this.master.close();
      // Node only warns about an exception thrown inside a native callback.
      queueMicrotask(() => events.exit(code));
    });
    this.pid = this.pty.pid;
    this.device = this.pty.device;
    this.master = new Master(this.pty.descriptor, (chunk) => events.bytes(chunk));
  }

  setPaused(paused: boolean): void {
    this.master.setPaused(paused);
  }

  resize(size: Size, cell?: Appearance['cell']): void {
    if (this.live) this.pty.resize(size, cell);
  }

  close(): void {
    if (!this.live) return;
    this.stop();
    // Closing the descriptor sends the same two signals, but only if no other process has inherited a copy.
    this.system.signal(this.pid, 'SIGHUP');
    this.system.signal(this.pid, 'SIGCONT');
    // Later, so that the caller is not handed the last output in the middle of its own call.
    queueMicrotask(() => this.master.close());
  }

  private stop(): void {
    this.live = false;
    this.input.close();
  }
}
