// Stops what an instance has built, in the reverse of the order in which it was built. Each thing registers its stop
// as soon as it exists, so a start that fails half-way is undone in the same way as a quit.

/** `keep` has the processes that the person chose to leave running. */
type Stop = (keep: readonly number[]) => unknown;

export class Shutdown {
  readonly #stack = new AsyncDisposableStack();
  readonly #underWay: unknown[] = [];
  #keep: readonly number[] = [];
  #stopping: Promise<void> | undefined;

  /** `stop` runs once everything built later has finished stopping. */
  add(stop: Stop): void {
    this.#stack.defer(async () => {
      await stop(this.#keep);
    });
    this.#stack.defer(async () => {
      const underWay = this.#underWay.splice(0);
      // A failure is thrown only once the others have finished.
      await Promise.allSettled(underWay);
      await Promise.all(underWay);
    });
  }

  /** `stop` overlaps with its neighbours of this kind. Processes that each get time to end then share that time. */
  addOverlapping(stop: Stop): void {
    this.#stack.defer(() => void this.#underWay.push(stop(this.#keep)));
  }

  /** A stop that fails does not keep the rest from running. Later calls wait for the first. */
  run(keep: readonly number[] = []): Promise<void> {
    if (!this.#stopping) this.#keep = keep;
    return (this.#stopping ??= this.#stack.disposeAsync());
  }
}
