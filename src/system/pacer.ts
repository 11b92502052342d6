import { setImmediate as nextTurn } from 'node:timers/promises';
import { TURN_MS } from '@shared/terminal/slices';

/** Lets one long piece of work give way to the shells, every few milliseconds. */
export class Pacer {
  #turnBegan = performance.now();

  get due(): boolean {
    return performance.now() - this.#turnBegan >= TURN_MS;
  }

  async giveWay(): Promise<void> {
    await nextTurn();
    this.#turnBegan = performance.now();
  }
}
