// Seeded choices. Each act has dice of its own, so what it chooses does not depend on how acts interleave.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

export class Dice {
  readonly #seed: string;
  #throws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  fork(): Dice {
    return new Dice(this.word());
  }

  /** Twelve hexadecimal digits. */
  word(): string {
    return createHash('sha256')
      .update(`${this.#seed} ${this.#throws++}`)
      .digest('hex')
      .slice(0, 12);
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + (Number.parseInt(this.word(), 16) % (most - least + 1));
  }

  oneIn(count: number): boolean {
    return this.between(1, count) === 1;
  }

  pick<const T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)]!;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0]!);
  }

  /** Moves the moment of what follows. Nothing is being waited for. */
  dawdle(mostMs: number): Promise<void> {
    return sleep(this.between(0, mostMs));
  }
}
