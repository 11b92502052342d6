// A shell's output, in its three forms: log, screen and feeds. Bytes enter all of them in one synchronous step, so
// the screen always shows exactly the log's end, and the kernel's PTY buffer is the only backlog.
import type { ShellId } from '@shared/ids';
import { sameSize, type Size } from '@shared/size';
import { LEAVE_MODES } from '@shared/terminal/emulation';
import { freeBytes } from '@system/free-bytes';
import type { LogStore } from '../../storage/database/log-store';
import { Pictures } from '../pictures/pictures';
import { Screen, type ScreenOptions } from '../screen/screen';
import { Broadcast } from './broadcast';
import { Checkpointer, type Past } from './checkpoint';
import { Feed, type FeedOptions, type FeedSink, type FeedSource, type OpenFeed, type Resize } from './feed';
import { ShellLog } from './log';
import { type ReaderSink, Readers, type ReadersOptions } from './readers';
import { type Annotator, splitNote, withNote } from './snapshot-note';

/** Dragging a divider resizes many times a second; this much quiet means that it has stopped. */
const RESIZE_SETTLE_MS = 300;
/**
 * Snapshots take tens of milliseconds each, and other shells must get a turn between the views' and the checkpoint's.
 * So this outlasts the views' snapshot and the sending of it.
 */
const CHECKPOINT_DELAY_MS = 250;
/** A feed that has missed more resizes than this gets a snapshot. */
const RESIZES_KEPT = 32;
/** Enough for a line editor to redraw its line. */
const ECHO_BYTES = 512;

export class Output implements FeedSource {
  readonly log: ShellLog;
  readonly screen: Screen;
  readonly pictures: Pictures;
  readonly resizes: Resize[] = [];
  exitCode: number | undefined;
  /** What an earlier shell left on the screen, if this log does not have it. */
  inherited: Buffer | undefined;
  #annotator: Annotator | undefined;
  readonly #checkpointer: Checkpointer | undefined;
  readonly #feeds = new Set<Feed>();
  readonly #broadcast: Broadcast;
  readonly #readers: Readers | undefined;
  #echoDue = false;
  #pumping: NodeJS.Immediate | undefined;
  #settling: NodeJS.Timeout | undefined;

  /** With no store, nothing reaches the disk. With `readers`, every feed is lossless, and the shell waits for them. */
  constructor(id: ShellId, store: LogStore | undefined, options: ScreenOptions, readers?: ReadersOptions) {
    this.log = new ShellLog(id, store);
    this.screen = new Screen(options);
    this.pictures = new Pictures(
      this.screen,
      () => options.appearance().cell,
      (bytes) => this.#enter(bytes),
    );
    this.#checkpointer = store && new Checkpointer(id, store, this.log, () => this.past);
    this.#broadcast = new Broadcast(this);
    this.#readers = readers && new Readers((sink, feed) => this.#openFeed(sink, feed), readers);
  }

  /** Of a shell that waits for its readers: it has had one, and has none now. */
  get deserted(): boolean {
    return this.#readers?.allGone ?? false;
  }

  get size(): Size {
    return this.screen.size;
  }

  /** The screen and its note, for a later `resume`. */
  get past(): Past {
    const [note, snapshot] = [this.#annotator?.write() ?? '', this.snapshot()];
    const output = withNote(note, snapshot);
    if (output !== snapshot) freeBytes(snapshot);
    return { size: this.size, output };
  }

  /** From now on each stored screen has this annotator's note. */
  annotateWith(annotator: Annotator): void {
    this.#annotator = annotator;
  }

  snapshot(maxBytes?: number): Buffer {
    return this.screen.snapshot(maxBytes);
  }

  /**
   * Paints what an earlier process left, none of which is answered or logged again. Then turns off the modes that
   * it left on, and draws a line with `label` under it. Call it before any feed opens.
   */
  recall(past: Past, label: string, { fullScreen = false } = {}): void {
    const size = this.size;
    this.resume(past);
    const picture = fullScreen ? this.screen.alternateRows() : '';
    this.write(Buffer.from(LEAVE_MODES));
    const { lines, cursor } = this.screen.text();
    const lastRow = lines.findLastIndex((line) => line !== '');
    const down = '\n'.repeat(Math.max(0, lastRow + 1 - cursor.row));
    this.write(Buffer.from(`\r${down}${picture && `${picture}\r\n`}\x1b[2m── ${label} ──\x1b[0m\r\n`));
    // The store can already give this screen again, unless it has a new size or came from another log.
    this.resize(size, !sameSize(size, past.size) || this.inherited !== undefined);
  }

  /** Paints what the same process showed when an earlier run let go of it. */
  resume(past: Past): void {
    if (this.log.end === 0 || this.log.erasedTo > 0) this.inherited = past.output;
    this.screen.resize(past.size);
    const noted = splitNote(past.output);
    this.screen.replay(noted?.snapshot ?? past.output);
    if (!noted) return;
    this.#annotator?.read(noted.note);
    this.screen.replay(noted.rest);
  }

  /** A key has been typed, so someone is waiting for the next output. */
  expectEcho(): void {
    this.#echoDue = true;
  }

  /** Takes whole characters and sequences. */
  write(bytes: Buffer): void {
    this.pictures.take(bytes);
  }

  #enter(bytes: Buffer): void {
    if (bytes.length === 0) return;
    if (this.#echoDue && bytes.length <= ECHO_BYTES)
      for (const feed of this.#feeds) feed.hurry(Buffer.copyBytesFrom(bytes));
    this.#echoDue = false;
    this.log.append(bytes);
    const start = performance.now();
    this.screen.write(bytes);
    this.#checkpointer?.noteOutput(performance.now() - start);
    this.#readers?.review();
    this.#pumpSoon();
  }

  /** The log does not record a resize, so a checkpoint follows. */
  resize(size: Size, checkpoint = true): void {
    this.screen.resize(size);
    this.resizes.push({ serial: (this.resizes.at(-1)?.serial ?? 0) + 1, offset: this.log.end, size });
    if (this.resizes.length > RESIZES_KEPT) this.resizes.shift();
    this.#pumpSoon();
    const watching = [...this.#feeds];
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      for (const feed of watching) feed.repaint();
      if (checkpoint) this.#settling = setTimeout(() => this.#checkpointer?.saveSoon(), CHECKPOINT_DELAY_MS);
    }, RESIZE_SETTLE_MS);
  }

  /** Shows `blanking` on the screen alone, so that whatever reads the log finds it as it was. */
  clear(blanking: Buffer): void {
    this.screen.replay(blanking);
    // Like a resize, this is a change that the log does not tell a reader which resumes, or the next start.
    this.resize(this.size);
    for (const feed of this.#feeds) feed.repaint();
  }

  /** Writes `wipe`, which blanks the screen, and then drops the log and the checkpoint. */
  erase(wipe: Buffer): void {
    // Logged first, so that every offset given out so far is before the log's new start.
    this.write(wipe);
    this.log.erase();
    this.inherited = undefined;
    this.pictures.forget();
    this.#annotator?.forget();
    this.#checkpointer?.save();
    for (const feed of this.#feeds) feed.startOver();
  }

  end(exitCode: number): void {
    this.exitCode = exitCode;
    this.#pumpSoon();
  }

  /** The first events go out on the next turn of the event loop. */
  openFeed(sink: ReaderSink, options: FeedOptions): OpenFeed {
    return this.#readers ? this.#readers.openFeed(sink, options) : this.#openFeed(sink, options);
  }

  save(): void {
    this.#checkpointer?.save();
  }

  /** Like `save`, but a long scrollback is stored a moment later. False in a flood, when it saves nothing. */
  saveUnlessFlooding(): boolean {
    return this.#checkpointer?.saveUnlessFlooding() ?? true;
  }

  dispose(): void {
    this.#readers?.dispose();
    for (const feed of this.#feeds) feed.finish();
    this.#broadcast.dispose();
    clearImmediate(this.#pumping);
    clearTimeout(this.#settling);
    this.#checkpointer?.dispose();
    this.log.close();
    this.pictures.forget();
    this.screen.dispose();
  }

  #openFeed(sink: FeedSink, options: FeedOptions): Feed {
    const onClose = (): void => void this.#feeds.delete(feed);
    const feed: Feed = options.broadcast
      ? this.#broadcast.open(sink, options, onClose)
      : new Feed(this, sink, options, onClose);
    this.#feeds.add(feed);
    this.#pumpSoon();
    return feed;
  }

  /** Once a turn, so that the many small reads of a flood travel as one append. */
  #pumpSoon(): void {
    if (this.#feeds.size === 0) return;
    this.#pumping ??= setImmediate(() => {
      this.#pumping = undefined;
      for (const feed of this.#feeds) feed.pump();
    });
  }
}
