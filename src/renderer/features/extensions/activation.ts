// One run of a client half, from being turned on to being turned off: what it added, and what comes of its errors.
import type { Undo } from 'tandem-extension';
import type { ExtensionSummary } from '@shared/api/extensions';
import { messageOf } from '@shared/errors';
import type { Workbench } from '../../workbench/workbench';

export class Activation {
  readonly #undos = new Set<Undo>();
  readonly #refusals = new WeakSet<object>();
  #ended = false;

  constructor(
    readonly workbench: Workbench,
    readonly extension: ExtensionSummary,
  ) {}

  get ended(): boolean {
    return this.#ended;
  }

  /** Adds something, and takes it away again when the extension is turned off. Once it is off, this adds nothing. */
  own(add: () => Undo): Undo {
    if (this.#ended) return () => {};
    const undo = add();
    this.#undos.add(undo);
    return () => {
      if (this.#undos.delete(undo)) undo();
    };
  }

  end(): void {
    this.#ended = true;
    const undos = [...this.#undos].reverse();
    this.#undos.clear();
    for (const undo of undos) undo();
  }

  /** Turns the extension off, in every page. */
  fail(error: unknown): void {
    if (this.#ended) return console.warn(`${this.extension.name} threw after it was turned off:`, error);
    console.warn(`${this.extension.name} threw:`, error);
    this.#ended = true;
    // React may be in the middle of a render.
    queueMicrotask(() => {
      this.end();
      const { name, generation } = this.extension;
      this.workbench.act('extensions.fail', { name, generation, error: messageOf(error) });
    });
  }

  /** Waits for a call that the extension made. If that fails, the extension is not at fault. */
  async answer<T>(call: Promise<T>): Promise<T> {
    try {
      return await call;
    } catch (error) {
      if (error instanceof Error) this.#refusals.add(error);
      throw error;
    }
  }

  wasRefused(error: unknown): boolean {
    return error instanceof Error && this.#refusals.has(error);
  }

  /** An error from a handler or a timer turns the extension off, unless it is Tandem's refusal of a call, which is only shown. */
  caught(error: unknown): void {
    if (this.#ended || !this.wasRefused(error)) this.fail(error);
    else this.workbench.set({ error: messageOf(error) });
  }

  predicate<Args extends unknown[]>(test: (...args: Args) => unknown): (...args: Args) => boolean {
    return (...args) => {
      try {
        return !this.#ended && Boolean(test(...args));
      } catch (error) {
        this.fail(error);
        return false;
      }
    };
  }

  handler<Args extends unknown[]>(run: (...args: Args) => unknown): (...args: Args) => Promise<void> {
    return async (...args) => {
      try {
        if (!this.#ended) await run(...args);
      } catch (error) {
        this.caught(error);
      }
    };
  }
}
