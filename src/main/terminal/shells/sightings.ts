// Windows hides every process's environment, and with it the marker. macOS hides those of Apple's own programs, such as
// zsh, sleep and ssh. Once such a process has lost its parent and its terminal, nothing says whose it is. So while it
// can still be traced, its pid and start time are noted, and stored with the marker for the start after a crash.
import { isEqual } from 'es-toolkit';
import type { Owner } from '@system/processes/ownership';
import type { Reaper } from '@system/processes/reaper';
import type { MarkerStore } from '../../storage/database/marker-store';

/** A look runs `ps` three times. One follows this soon on a start, or on a command's start or end. */
const SOON_MS = 300;
/** Output alone brings a look only this often, since an agent's spinner prints for hours. */
const STEADY_MS = 5000;
/** For one marker. The oldest processes are kept, since the others are mostly found as their descendants. */
const MOST_SEEN = 256;

export class Sightings {
  readonly #seen = new Map<string, readonly string[]>();
  #due: { timer: NodeJS.Timeout; delayMs: number } | undefined;
  #looking: Promise<void> = Promise.resolve();
  #stopped = false;

  constructor(
    private readonly store: MarkerStore,
    private readonly reaper: Reaper,
    /** Those on this machine that are tracked now. */
    private readonly owners: () => Owner[],
  ) {
    if (reaper.hidesMarkers) for (const { marker, seen } of store.sightings()) this.#seen.set(marker, seen);
  }

  of(marker: string): readonly string[] | undefined {
    return this.#seen.get(marker);
  }

  forget(marker: string): void {
    this.#seen.delete(marker);
  }

  lookSoon(): void {
    this.#lookIn(SOON_MS);
  }

  lookLater(): void {
    this.#lookIn(STEADY_MS);
  }

  /** After this, the store may close. */
  stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#due?.timer);
    return this.#looking;
  }

  #lookIn(delayMs: number): void {
    if (!this.reaper.hidesMarkers || this.#stopped || (this.#due && this.#due.delayMs <= delayMs)) return;
    clearTimeout(this.#due?.timer);
    const look = (): void => {
      this.#due = undefined;
      this.#looking = this.#looking.then(() => this.#look()).catch(console.error);
      // A program that starts others late, and prints nothing, gets one more look.
      if (delayMs === SOON_MS) this.lookLater();
    };
    this.#due = { timer: setTimeout(look, delayMs).unref(), delayMs };
  }

  async #look(): Promise<void> {
    const owners = this.owners();
    if (owners.length === 0) return;
    const found = await this.reaper.hidden(owners);
    // Read again, because a marker may have been forgotten meanwhile.
    for (const { marker } of this.owners()) {
      const seen = found.get(marker)?.slice(0, MOST_SEEN);
      if (!seen || isEqual(seen, this.of(marker) ?? [])) continue;
      this.#seen.set(marker, seen);
      this.store.setSightings(marker, seen);
      // What has just started may be about to start more.
      this.lookLater();
    }
  }
}
