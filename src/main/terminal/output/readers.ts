// Makes a shell wait for its readers, so that they miss no byte. It keeps pace with the fastest, so one never blocks
// another. The others follow through the log, and are disconnected rather than skipped.
import { RequestError } from '@shared/errors';
import { KIB, LOG_BYTES, MIB } from '@shared/limits';
import type { Feed, FeedOptions, FeedSink, OpenFeed } from './feed';

/** How far the shell may run ahead: enough that a reader who keeps up is never left waiting for it. */
const AHEAD_BYTES = 256 * KIB;
/** Short of what the log keeps by more than can come in one step, which is a terminal's last bytes at exit. */
const TRAILING_BYTES = LOG_BYTES - MIB;

export interface ReaderSink extends FeedSink {
  /** It is not on screen, so nothing waits for it, and it cannot stall. */
  readonly hidden?: boolean;
}

export interface ReaderPolicy {
  /** How long a reader may take nothing of what it is owed. */
  stallMs: number;
  /** How long there may be no reader. */
  unwatchedMs: number;
  /** Whether ending the shell now would lose work. It is asked again after each `unwatchedMs`. */
  busy(): Promise<boolean>;
  /** Nobody has read for `unwatchedMs`, and the shell is not busy. */
  abandoned(): void;
}

export interface ReadersOptions extends ReaderPolicy {
  setPaused(paused: boolean): void;
}

type FeedOpener = (sink: FeedSink, options: FeedOptions) => Feed;

interface Reader {
  feed: Feed;
  sink: ReaderSink;
  stall?: NodeJS.Timeout | undefined;
}

export class Readers {
  readonly #readers = new Set<Reader>();
  #unwatched: NodeJS.Timeout | undefined;
  #everRead = false;
  #paused = false;
  #disposed = false;

  constructor(
    private readonly open: FeedOpener,
    private readonly options: ReadersOptions,
  ) {
    this.review();
  }

  /** It has had a reader, and has none now. */
  get allGone(): boolean {
    return this.#everRead && this.#readers.size === 0;
  }

  openFeed(sink: ReaderSink, options: FeedOptions): OpenFeed {
    if (this.#disposed) throw new RequestError(404, 'That private shell has ended.');
    const stopClock = (): void => {
      clearTimeout(reader.stall);
      reader.stall = undefined;
      queueMicrotask(() => this.review());
    };
    const watched: FeedSink = {
      get ready() {
        return sink.ready;
      },
      send(event) {
        stopClock();
        sink.send(event);
      },
      end: () => {
        this.#readers.delete(reader);
        stopClock();
        sink.end();
      },
    };
    const feed = this.open(watched, { ...options, lossless: true });
    const reader: Reader = { feed, sink };
    this.#readers.add(reader);
    this.#everRead = true;
    this.review();
    return {
      pump: () => {
        feed.pump();
        this.review();
      },
      close: (reason) => feed.close(reason),
    };
  }

  /** Call it whenever the log has grown. */
  review(): void {
    if (this.#disposed) return;
    const debts: number[] = [];
    for (const reader of this.#readers) {
      const { feed, sink } = reader;
      if (!sink.hidden && !sink.ready && feed.owed > 0) {
        reader.stall ??= setTimeout(() => feed.close(), this.options.stallMs);
      } else {
        clearTimeout(reader.stall);
        reader.stall = undefined;
      }
      if (sink.hidden) continue;
      if (feed.owed > TRAILING_BYTES) feed.close();
      else debts.push(feed.owed);
    }
    const paused = debts.length > 0 && Math.min(...debts) > AHEAD_BYTES;
    if (paused !== this.#paused) this.options.setPaused((this.#paused = paused));
    if (this.#readers.size === 0) {
      this.#unwatched ??= setTimeout(() => void this.#abandonIfIdle(), this.options.unwatchedMs);
    } else {
      clearTimeout(this.#unwatched);
      this.#unwatched = undefined;
    }
  }

  /** The feeds end with the output. */
  dispose(): void {
    this.#disposed = true;
    clearTimeout(this.#unwatched);
  }

  async #abandonIfIdle(): Promise<void> {
    const timer = this.#unwatched;
    const busy = await this.options.busy();
    // A reader may have come meanwhile.
    if (this.#disposed || timer !== this.#unwatched) return;
    if (busy) timer?.refresh();
    else this.options.abandoned();
  }
}
