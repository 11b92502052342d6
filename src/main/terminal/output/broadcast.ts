// The viewers of one shell, served together in rounds. A round reads the log and draws a snapshot once for all of
// them, and the next waits in proportion to what it sent. So in a flood they fall behind and get snapshots, and the
// shell keeps its speed however many there are.
import { FEED_BACKLOG_BYTES, KIB, MIB, VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import { Feed, type FeedOptions, type FeedSink, type FeedSource } from './feed';

/** Encrypting and sending this much takes about a tenth of a core. */
const BYTES_PER_SECOND = 16 * MIB;
/** What one write to a socket costs, however little is in it. */
const WRITE_BYTES = 2 * KIB;
/** On a slow or busy machine, rounds still take only a sixth of the time. */
const REST_PER_WORK = 5;
/** However many are watching, the screen moves this often. */
const LONGEST_WAIT_MS = 2000;

export class Broadcast {
  /** The feeds that have asked for the next round. */
  readonly #waiting = new Set<Feed>();
  /** What has been read or drawn in this round, while one is under way. */
  #round: Map<string, Buffer> | undefined;
  #freeAt = 0;
  #cancel: (() => void) | undefined;

  constructor(private readonly output: FeedSource) {}

  open(sink: FeedSink, options: FeedOptions, onClose: () => void): Feed {
    // Between rounds the answer is no, and asking is what joins the next one.
    const ready = (): boolean => {
      if (!sink.ready) return false;
      if (!this.#round) this.#join(feed);
      return this.#round !== undefined;
    };
    const paced: FeedSink = {
      get ready() {
        return ready();
      },
      send: (event) => {
        const bytes = WRITE_BYTES + ('data' in event ? event.data.length : 0);
        this.#freeAt = Math.max(this.#freeAt, performance.now()) + (bytes / BYTES_PER_SECOND) * 1000;
        sink.send(event);
      },
      share: (key, make) => {
        const bytes = this.#round?.get(key) ?? make();
        this.#round?.set(key, bytes);
        return bytes;
      },
      caughtUp: () => sink.caughtUp?.(),
      end: () => sink.end(),
    };
    const feed: Feed = new Feed(this.output, paced, options, () => {
      this.#waiting.delete(feed);
      onClose();
    });
    return feed;
  }

  dispose(): void {
    this.#cancel?.();
  }

  #join(feed: Feed): void {
    this.#waiting.add(feed);
    if (this.#cancel) return;
    const now = performance.now();
    this.#freeAt = Math.min(this.#freeAt, now + LONGEST_WAIT_MS);
    if (this.#freeAt - now < 1) {
      const immediate = setImmediate(() => this.#run());
      this.#cancel = () => clearImmediate(immediate);
    } else {
      const timer = setTimeout(() => this.#run(), this.#freeAt - now);
      this.#cancel = () => clearTimeout(timer);
    }
  }

  #run(): void {
    this.#cancel = undefined;
    this.#round = new Map();
    const start = performance.now();
    const crowded = [...this.#waiting].reduce((sum, { owed }) => sum + owed, 0) > BYTES_PER_SECOND;
    try {
      for (const feed of this.#waiting) {
        // A snapshot is then the cheaper way to the same screen. Further behind, the feed sees to that itself.
        if (crowded && feed.owed > VIEWER_SNAPSHOT_BYTES && feed.owed <= FEED_BACKLOG_BYTES) feed.repaint();
        else feed.pump();
      }
    } finally {
      this.#waiting.clear();
      this.#round = undefined;
    }
    // By then the sockets have encrypted and written what they were given.
    process.nextTick(() => {
      const now = performance.now();
      this.#freeAt = Math.max(this.#freeAt, now + (now - start) * REST_PER_WORK);
    });
  }
}
