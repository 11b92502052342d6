// How long a shell has been quiet while Tandem was awake to hear it. After a sleep of the machine, or a stall, the
// command has had no time to print either, so the count starts again.
import type { Unsubscribe } from '@shared/signal';

const TICK_MS = 100;
/** A tick that comes this long after the last one shows a sleep. */
const SLEEP_MS = 400;
/** With nobody waiting, the ticks stop after this much quiet, so that an idle shell costs nothing. */
const TICKING_MS = 2000;

export class QuietClock {
  #since = performance.now();
  #lastTick = this.#since;
  #ticker: NodeJS.Timeout | undefined;
  #watchers = 0;

  get ms(): number {
    if (this.#ticker) this.#tick();
    return performance.now() - this.#since;
  }

  /** The shell has printed, or been typed into. */
  stir(): void {
    this.#since = this.#lastTick = performance.now();
    this.#startTicking();
  }

  /** Keeps the ticks going until the result is called. */
  watch(): Unsubscribe {
    this.#watchers++;
    this.#startTicking();
    return () => {
      this.#watchers--;
    };
  }

  #startTicking(): void {
    if (this.#ticker) return;
    this.#lastTick = performance.now();
    this.#ticker = setInterval(() => this.#tick(), TICK_MS).unref();
  }

  #tick(): void {
    const now = performance.now();
    if (now - this.#lastTick > SLEEP_MS) this.#since = now;
    this.#lastTick = now;
    if (this.#watchers > 0 || now - this.#since < TICKING_MS) return;
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }
}
