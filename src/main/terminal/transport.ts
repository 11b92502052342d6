// What a shell runs on. Everything above this interface works the same for any source of terminal bytes.
import type { Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import type { InputQueue } from './input/queue';

/** A line in the shell's own output. It first abandons any sequence that was cut off. */
export const notice = (text: string): Buffer => Buffer.from(`\x18\r\n\x1b[0;2m── ${text} ──\x1b[0m\r\n`);

export interface TransportEvents {
  /** Never called before the function that made the transport has returned. */
  bytes(chunk: Buffer): void;
  /** Called once, after the last byte. A process ended by a signal gives 128 plus its number. */
  exit(code: number): void;
  /** `connecting` or `disconnected` is different. */
  changed?(): void;
}

/** What a program prints to ask the terminal something, and how the answer starts. */
export interface Query {
  asks: RegExp;
  answer: RegExp;
}

/** What a shell has when it lives in a server of its own, which answers its queries and holds it while Tandem is away. */
export interface Durability {
  /** The bytes now arriving were printed while Tandem was away. */
  readonly late: boolean;
  /** How far into all that the shell has ever printed the transport has read. */
  readonly position: number;
  /** Its server went without the shell having exited. */
  readonly lost: boolean;
  /** It was lost unseen, as at a reboot. */
  readonly vanished: boolean;
  /** It never started, because its host lacks the program that would hold it. */
  readonly unsupported: boolean;
  /** The process that leads the shell's session, where that is on this machine. */
  readonly leader: number | undefined;
  /** When its server last showed that leader to be running, in milliseconds since 1970. */
  readonly aliveAt: number | undefined;
  /** The shell's process, on whichever machine it runs. */
  readonly process: { pid: number } | null;
  /** What its server leaves for Tandem to answer. Nothing unless the output is live and from this machine. */
  readonly unanswered: readonly Query[];
  /** How far the state of the program that has the terminal has been followed. It is stored with the output. */
  stateStamp: string | undefined;
  /** There once it has exited or been closed. It resolves when the server is gone, or has proved out of reach. */
  readonly ended: Promise<void> | undefined;
  /** Gives the server the colours with which to answer programs' queries. */
  setAppearance(appearance: Appearance): void;
  /** Stores what is known of the shell now. Never call it while output is being parsed. */
  remember(): void;
  /** Drops the copy of its output that is kept beside the server. */
  erase(): void;
  /** Tries again now. */
  reconnect(): void;
  /** Lets go of it, and leaves it running. */
  detach(): void;
}

export interface Transport {
  /** Absent while it is not known, and for a process that is elsewhere with no tool here to stand for it. */
  readonly pid: number | undefined;
  readonly durability?: Durability;
  /** Its connection is being made. */
  readonly connecting?: boolean;
  /** Why its connection is down. A durable shell is still running then, and any other has ended or not begun. */
  readonly disconnected?: string | null;
  /** The terminal device that the process sees, where the platform has one. */
  readonly device: string | undefined;
  readonly input: Pick<InputQueue, 'write' | 'discard'>;
  /** Stops taking output, so that the process blocks once the terminal is full. Its last bytes still come at exit. */
  setPaused(paused: boolean): void;
  /** From `cell`, which is in pixels, programs work out how large to make a picture. */
  resize(size: Size, cell?: Appearance['cell']): void;
  /** Hangs up, as closing a terminal window does. `exit` follows once the process has ended. */
  close(): void;
}
