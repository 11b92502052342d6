// One reader's place in a shell's output. A feed holds an offset and no bytes: it reads the log when its reader has
// room, so a stalled reader costs nothing, and one that has fallen far behind gets a snapshot in place of the backlog.
import type { FeedEvent, ResetReason } from '@shared/feed';
import { FEED_BACKLOG_BYTES, KIB, LOG_BYTES, MIB, VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import type { Size } from '@shared/size';
import { type Log, logTail, readPiece } from './read';

export interface Resize {
  /** Counts from 1. */
  serial: number;
  offset: number;
  size: Size;
}

export interface FeedSource {
  readonly log: Log;
  readonly size: Size;
  /** The latest ones, oldest first. */
  readonly resizes: readonly Resize[];
  readonly exitCode: number | undefined;
  /** The screen at the log's end. */
  snapshot(maxBytes?: number): Buffer;
}

export interface FeedSink {
  /** False while the reader has enough to do. Whoever owns the sink calls `pump` when that changes. */
  readonly ready: boolean;
  send(event: FeedEvent): void;
  /** Lets feeds that are served together make the bytes that `key` names only once. */
  share?(key: string, make: () => Buffer): Buffer;
  /** What has been sent so far gives exactly the screen as it is now. */
  caughtUp?(): void;
  end(): void;
}

export interface FeedOptions {
  maxSnapshotBytes?: number | undefined;
  /** Snapshots are the log's tail, for readers that are not terminals. */
  raw?: boolean | undefined;
  /** The offset that the reader already has. */
  resumeFrom?: number | undefined;
  /** Stays open after `exit`, to follow resizes of the last screen. */
  outlastsExit?: boolean;
  /** Skips nothing that the log still has, and sends a backlog in pieces, as the reader takes them. */
  lossless?: boolean;
  /** Moves in step with the shell's other such feeds, which together take a bounded share of the machine. */
  broadcast?: boolean;
  /** In a flood it is sent only the visible screen, often, and the scrollback once that is over. */
  sketches?: boolean;
  /** A large snapshot is sent in pieces, as the reader takes them. */
  piecemeal?: boolean;
}

/** A snapshot blocks every shell for tens of milliseconds, so a reader that keeps falling behind gets few. */
const CATCH_UP_INTERVAL_MS = 500;
/** A flood looks alive at this rate, and drawing it leaves the page time for the pane in which someone is typing. */
const SKETCH_INTERVAL_MS = 100;
/** Once a reader has had one, this much output before the next means that the flood goes on. */
const SKETCH_BYTES = 64 * KIB;
/** Longer than a flood pauses. */
const FILL_IN_MS = 250;
/** A reader that is waiting out either interval gets the end of a flood after this much quiet. */
const QUIET_MS = 3;
/** Small enough that a slow reader is seen to make progress. */
const PIECE_BYTES = 64 * KIB;
/** Encoding and sending this much of a snapshot blocks every shell for about 10 ms. */
const SNAPSHOT_PIECE_BYTES = MIB;

export class Feed {
  #offset = 0;
  #resizeSerial = 0;
  /** Set while the next thing to send is a snapshot; `reason` is announced before it. */
  #resync: { reason?: ResetReason } | undefined = {};
  #cooldown: NodeJS.Timeout | undefined;
  #quiet: NodeJS.Timeout | undefined;
  /** Set while the reader has no scrollback. */
  #fillIn: NodeJS.Timeout | undefined;
  #exitSent = false;
  /** A snapshot is to follow the bytes that are owed. */
  #repaintDue = false;
  /** The end of a snapshot that is being sent in pieces. */
  #unsent: Buffer | undefined;
  #closed = false;

  constructor(
    private readonly source: FeedSource,
    private readonly sink: FeedSink,
    private readonly options: FeedOptions,
    private readonly onClose: () => void,
  ) {
    if (options.resumeFrom !== undefined) this.#resume(options.resumeFrom);
  }

  /** Bytes of the log that are still to be sent, which is none when a snapshot will replace them. */
  get owed(): number {
    return this.#resync ? 0 : this.source.log.end - this.#offset;
  }

  pump(): void {
    if (this.#closed || !this.sink.ready) return;
    if (this.#cooldown && (this.#behind || (this.#fillIn && this.owed > 0))) this.#awaitQuiet();
    else this.#catchUp();
  }

  /** Sends bytes that the log and the screen are about to take, if the reader has room and lacks nothing else. */
  hurry(data: Buffer): void {
    const resized = this.#resizeSerial !== (this.source.resizes.at(-1)?.serial ?? 0);
    if (this.#resync || this.owed > 0 || this.#unsent || resized || !this.sink.ready) return;
    const offset = this.#offset;
    this.#offset += data.length;
    this.sink.send({ type: 'append', offset, data });
  }

  /** Terminals with different scrollback reflow differently, so each reader is repainted once resizing stops. */
  repaint(): void {
    if (this.options.lossless) this.#repaintDue = true;
    else if (!this.options.raw) this.#resync ??= {};
    this.pump();
  }

  /** The log has been erased. The snapshot goes out ready or not, so that no hidden view keeps the old text. */
  startOver(): void {
    this.#resync = { reason: 'gap' };
    this.#catchUp();
  }

  /** The shell is going away. What is owed goes out first, ready or not, since the log will not be there later. */
  finish(): void {
    if (!this.#closed) this.#catchUp(true);
    this.close('gone');
  }

  close(reason?: 'gone' | 'hidden'): void {
    if (this.#closed) return;
    this.#closed = true;
    for (const timer of [this.#cooldown, this.#quiet, this.#fillIn]) clearTimeout(timer);
    if (reason) this.sink.send({ type: 'reset', reason });
    this.sink.end();
    this.onClose();
  }

  get #behind(): boolean {
    return this.owed > (this.#fillIn ? SKETCH_BYTES : this.#backlogBytes);
  }

  get #backlogBytes(): number {
    return this.options.lossless ? LOG_BYTES : FEED_BACKLOG_BYTES;
  }

  #endCooldown(): void {
    clearTimeout(this.#cooldown);
    clearTimeout(this.#quiet);
    this.#cooldown = undefined;
    this.pump();
  }

  #awaitQuiet(): void {
    if (this.options.broadcast) return;
    const { log } = this.source;
    const { end } = log;
    clearTimeout(this.#quiet);
    // After the terminal has been read once more, since a busy process is late for that too.
    this.#quiet = setTimeout(() => setImmediate(() => log.end === end && this.#endCooldown()), QUIET_MS);
  }

  #resume(offset: number): void {
    const { log, resizes } = this.source;
    const lastResize = resizes.at(-1);
    if (!Number.isSafeInteger(offset) || offset < 0 || offset > log.end) this.#resync = { reason: 'offset' };
    else if (offset < Math.max(log.start, log.end - this.#backlogBytes)) this.#resync = { reason: 'gap' };
    else if (!lastResize || lastResize.offset < offset) {
      this.#resync = undefined;
      this.#offset = offset;
      this.#resizeSerial = lastResize?.serial ?? 0;
    }
  }

  #catchUp(whole = !this.options.lossless): void {
    const { log, resizes, exitCode } = this.source;
    if (this.#behind) {
      this.#resync = { reason: 'behind' };
      clearTimeout(this.#cooldown);
      const interval = this.options.sketches ? SKETCH_INTERVAL_MS : CATCH_UP_INTERVAL_MS;
      this.#cooldown = setTimeout(() => this.#endCooldown(), interval);
    }
    if ((resizes[0]?.serial ?? 0) > this.#resizeSerial + 1) {
      if (this.options.lossless) this.#repaintDue = true;
      else this.#resync ??= { reason: 'gap' };
    }
    if (this.#resync) this.#sendSnapshot(this.#resync.reason);
    if (!this.#sendRestOfSnapshot()) return;
    for (const resize of resizes) {
      if (resize.serial <= this.#resizeSerial) continue;
      if (!this.#sendUpTo(resize.offset, whole)) return;
      this.sink.send({ type: 'size', ...resize.size });
      this.#resizeSerial = resize.serial;
    }
    if (!this.#sendUpTo(log.end, whole)) return;
    if (this.#repaintDue) this.#sendSnapshot(undefined);
    this.sink.caughtUp?.();
    if (exitCode === undefined || this.#exitSent) return;
    this.#exitSent = true;
    this.sink.send({ type: 'exit', exit_code: exitCode });
    if (!this.options.outlastsExit) this.close();
  }

  #sendSnapshot(reason: ResetReason | undefined): void {
    const { log, size, resizes } = this.source;
    const { raw, maxSnapshotBytes } = this.options;
    if (reason) this.sink.send({ type: 'reset', reason });
    const sketch = reason === 'behind' && this.options.sketches;
    clearTimeout(this.#fillIn);
    this.#fillIn = sketch ? setTimeout(() => this.#behind || this.repaint(), FILL_IN_MS) : undefined;
    const maxBytes = sketch ? 0 : maxSnapshotBytes;
    const make = (): Buffer => (raw ? logTail(log, VIEWER_SNAPSHOT_BYTES) : this.source.snapshot(maxBytes));
    const data = this.sink.share?.(raw ? 'tail' : `snapshot ${maxBytes}`, make) ?? make();
    const offset = raw ? log.end - data.length : log.end;
    const first = this.options.piecemeal && data.length > SNAPSHOT_PIECE_BYTES ? pieceOf(data) : data;
    this.#unsent = first.length < data.length ? data.subarray(first.length) : undefined;
    const rest = this.#unsent && { pending: this.#unsent.length };
    this.sink.send({ type: 'snapshot', offset, next_offset: log.end, data: first, ...size, ...rest });
    this.#resync = undefined;
    this.#repaintDue = false;
    this.#offset = log.end;
    this.#resizeSerial = resizes.at(-1)?.serial ?? 0;
  }

  /** False if the reader had enough before its end. */
  #sendRestOfSnapshot(): boolean {
    while (this.#unsent && this.sink.ready) {
      const data = pieceOf(this.#unsent);
      this.#unsent = data.length < this.#unsent.length ? this.#unsent.subarray(data.length) : undefined;
      this.sink.send({ type: 'append', offset: this.#offset, data });
    }
    return !this.#unsent;
  }

  /** False if the reader had enough before that. */
  #sendUpTo(offset: number, whole: boolean): boolean {
    const { log } = this.source;
    while (this.#offset < offset) {
      if (!whole && !this.sink.ready) return false;
      const from = this.#offset;
      const read = (): Buffer => readPiece(log, from, offset, whole ? Infinity : PIECE_BYTES);
      const data = this.sink.share?.(`${from} ${offset} ${whole}`, read) ?? read();
      this.#offset += data.length;
      this.sink.send({ type: 'append', offset: from, data });
    }
    return true;
  }
}

/** A copy, because sending a part of a buffer to a window would send all of it. */
function pieceOf(snapshot: Buffer): Buffer {
  return Buffer.from(snapshot.subarray(0, SNAPSHOT_PIECE_BYTES));
}

/** What a feed's reader does with it. */
export type OpenFeed = Pick<Feed, 'pump' | 'close'>;
