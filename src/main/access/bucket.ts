// A token bucket: room for a burst, which comes back at a steady rate.
export interface Rate {
  perSecond: number;
  burst: number;
}

export class Bucket {
  #used = 0;
  #usedAt = -Infinity;

  constructor(readonly rate: Rate) {}

  hasRoom(now: number): boolean {
    return this.#usedBy(now) + 1 <= this.rate.burst;
  }

  isFull(now: number): boolean {
    return this.#usedBy(now) === 0;
  }

  take(now: number): void {
    this.#used = this.#usedBy(now) + 1;
    this.#usedAt = now;
  }

  #usedBy(now: number): number {
    return Math.max(0, this.#used - ((now - this.#usedAt) * this.rate.perSecond) / 1000);
  }
}
