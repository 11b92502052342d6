// Says sentences one after another.
import { createStore } from 'zustand';
import { messageOf } from '@shared/errors';

/** Resolves when the text has been said, or `signal` has cut it short. */
export type Say = (text: string, signal: AbortSignal) => Promise<void>;

interface SpeakerState {
  speaking: boolean;
  problem?: string;
}

export class Speaker {
  readonly store = createStore<SpeakerState>(() => ({ speaking: false }));
  #waiting: { text: string; wanted(): boolean }[] = [];
  #current: AbortController | undefined;
  #paused = false;

  constructor(private readonly say: Say) {}

  /** Queues a sentence, which is skipped if `wanted` is false when its turn comes. */
  add(text: string, wanted = (): boolean => true): void {
    this.#waiting.push({ text, wanted });
    void this.#next();
  }

  /** Stops, and forgets what was waiting. */
  hush(): void {
    this.#waiting = [];
    this.#current?.abort();
  }

  /** Speech is paused while the microphone is open, so that the voice is not recorded. */
  setPaused(paused: boolean): void {
    this.#paused = paused;
    void this.#next();
  }

  async #next(): Promise<void> {
    if (this.#current) return;
    while (!this.#paused) {
      const item = this.#waiting.shift();
      if (!item) break;
      if (!item.wanted()) continue;
      this.#current = new AbortController();
      this.store.setState({ speaking: true, problem: undefined });
      try {
        await this.say(item.text, this.#current.signal);
      } catch (error) {
        // The rest would fail in the same way.
        this.#waiting = [];
        this.store.setState({ problem: messageOf(error) });
      }
    }
    this.#current = undefined;
    if (this.store.getState().speaking) this.store.setState({ speaking: false });
  }
}
