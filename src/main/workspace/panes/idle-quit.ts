// Waits to quit until no agent is in mid-turn.
import type { Signal } from '@shared/signal';
import type { Panes } from './panes';
import type { Statuses } from './statuses';

/** An agent that has just been answered, or given a teammate's message, is at work again within this. */
const LOOK_MS = 500;

export class IdleQuit {
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: { panes: Panes; statuses: Statuses; changed: Signal }) {}

  get waiting(): boolean {
    return this.#timer !== undefined;
  }

  wait(quit: () => void): void {
    const { panes, statuses, changed } = this.options;
    let wasIdle = false;
    clearInterval(this.#timer);
    this.#timer = setInterval(() => {
      const idle = !panes.all.some((pane) => statuses.isInTurn(pane) && !pane.outlivesQuit);
      if (idle && wasIdle) {
        this.cancel();
        quit();
      }
      wasIdle = idle;
    }, LOOK_MS);
    changed.emit();
  }

  cancel(): void {
    if (!this.waiting) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.options.changed.emit();
  }
}
