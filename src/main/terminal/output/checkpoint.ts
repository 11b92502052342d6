// Saving a screen now and then, so that bringing it back takes a snapshot and a short stretch of log.
// The log alone would not do: it is long, it does not record resizes, and its start may be gone.
import { gunzipSync, gzip } from 'node:zlib';
import type { ShellId } from '@shared/ids';
import { KIB, MIB } from '@shared/limits';
import type { Size } from '@shared/size';
import { unless } from '@system/errors';
import { freeBytes } from '@system/free-bytes';
import type { Checkpoint, LogStore } from '../../storage/database/log-store';
import { WriteBehind } from '../../storage/write-behind';
import { ShellLog } from './log';
import { fromLineStart } from './read';
import { type StoredTail, storedTail } from './stored-tail';

/** Bytes that repaint what a shell showed, at the size it had. */
export interface Past {
  size: Size;
  output: Buffer;
}

/** Replaying less than this takes under 10 ms, which is not worth a snapshot. */
const WORTH_SAVING_BYTES = 256 * KIB;
/** Resets and their like are slow to replay, however few their bytes. */
const WORTH_SAVING_MS = 100;
/** Keeps snapshots to about 1% of the time while a program prints. */
const SAVE_INTERVAL_MS = 5000;
/** Bounds start-up after a crash in a flood, while still filling 5,000 lines of 400 bytes. */
const REPLAY_BYTES = 2 * MIB;
/** Storing this much blocks every shell for over 10 ms. Only a long scrollback makes a larger snapshot. */
const WORTH_COMPRESSING_BYTES = MIB;
/** No snapshot starts as gzip does, with a control character. */
const GZIP_START = Buffer.of(0x1f, 0x8b);

export class Checkpointer {
  #savedOffset: number;
  #unsavedMs = 0;
  readonly #writer = new WriteBehind(SAVE_INTERVAL_MS, () => this.saveUnlessFlooding());
  /** It is stored once it has been compressed, unless another has been taken or the shell has gone by then. */
  #compressing: Checkpoint | undefined;

  constructor(
    private readonly id: ShellId,
    private readonly store: LogStore,
    private readonly log: ShellLog,
    /** Its bytes are new each time, and are freed once they are stored. */
    private readonly past: () => Past,
  ) {
    this.#savedOffset = log.end;
  }

  noteOutput(parsingMs: number): void {
    this.#unsavedMs += parsingMs;
    if (this.log.end - this.#savedOffset < WORTH_SAVING_BYTES && this.#unsavedMs < WORTH_SAVING_MS) return;
    this.#writer.soon();
  }

  /** In a flood, a checkpoint would be too far behind the log to be of use a moment later. */
  saveUnlessFlooding(): boolean {
    if (this.log.flooding) return false;
    this.saveSoon();
    return true;
  }

  save(): void {
    const checkpoint = this.#take();
    if (checkpoint) this.#keep(checkpoint);
  }

  /** Saves the screen as it is now. A large snapshot is first made small, on another thread. */
  saveSoon(): void {
    const checkpoint = this.#take();
    if (!checkpoint) return;
    if (checkpoint.snapshot.length < WORTH_COMPRESSING_BYTES) return this.#keep(checkpoint);
    this.#compressing = checkpoint;
    gzip(checkpoint.snapshot, { level: 1, chunkSize: MIB }, (error, snapshot) => {
      if (!error) freeBytes(checkpoint.snapshot);
      if (this.#compressing !== checkpoint) return;
      this.#compressing = undefined;
      this.#keep(error ? checkpoint : { ...checkpoint, snapshot });
    });
  }

  dispose(): void {
    this.#writer.cancel();
    this.#compressing = undefined;
  }

  #take(): Checkpoint | undefined {
    this.dispose();
    if (!this.log.flush()) return undefined;
    this.#unsavedMs = 0;
    const { output, size } = this.past();
    return { offset: this.log.end, snapshot: output, ...size };
  }

  #keep(checkpoint: Checkpoint): void {
    if (this.store.saveCheckpoint(this.id, checkpoint)) this.#savedOffset = checkpoint.offset;
    freeBytes(checkpoint.snapshot);
  }
}

/** Nothing for one that the disk has damaged. */
function expanded(snapshot: Buffer): Buffer | undefined {
  if (!GZIP_START.equals(snapshot.subarray(0, GZIP_START.length))) return snapshot;
  return unless(['Z_DATA_ERROR', 'Z_BUF_ERROR'], () => gunzipSync(snapshot));
}

/** What the store holds of a shell that is no longer in memory. */
export function storedPast(id: ShellId, store: LogStore, fallbackSize: Size): Past {
  const log = new ShellLog(id, store);
  const checkpoint = store.checkpoint(id);
  const size = checkpoint ? { rows: checkpoint.rows, cols: checkpoint.cols } : fallbackSize;
  const since = (offset: number): StoredTail => storedTail(id, store, offset, log.end, REPLAY_BYTES);
  if (checkpoint && checkpoint.offset >= log.start && checkpoint.offset <= log.end) {
    const { bytes, whole } = since(checkpoint.offset);
    const painted = whole && expanded(checkpoint.snapshot);
    if (painted) return { size, output: Buffer.concat([painted, bytes]) };
  }
  const { bytes, whole } = since(log.start);
  return { size, output: whole && log.start === log.erasedTo ? bytes : fromLineStart(bytes) };
}
