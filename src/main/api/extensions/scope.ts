// One run of one extension: what it has added, and the wrapper that catches its errors.
import { messageOf, RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import type { FeedOptions } from '../../terminal/output/feed';
import type { Shell } from '../../terminal/shells/shell';

/** Far more routes, tools, shells and subagents than anything needs at once, so only a leak reaches it. */
const MAX_OWNED = 2000;

export interface FeedSource {
  shell: Shell;
  options: FeedOptions;
  /** The pane that the shell was opened for, which it is as private as. */
  pane: PaneId | undefined;
}

/** Code that was handed a signal may well throw once it fires, as `fetch` does. That is no failure. */
export async function unlessAborted<Result>(
  signal: AbortSignal,
  code: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await code();
  } catch (error) {
    throw signal.aborted ? new RequestError(409, 'The call was cut short.') : error;
  }
}

export class Scope {
  /** The values which, when a route gives them, are served as a feed and not as JSON. */
  readonly feeds = new WeakMap<object, FeedSource>();
  readonly #undos = new Set<() => unknown>();
  readonly #ending = new AbortController();

  constructor(
    readonly name: string,
    private readonly fail: (error: unknown) => void,
  ) {}

  /** Fires when the extension is turned off. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  get ended(): boolean {
    return this.signal.aborted;
  }

  /** Refuses once the extension is off. Call it before starting anything. */
  requireOn(): void {
    if (this.ended) throw this.offError();
  }

  offError(): RequestError {
    return new RequestError(409, `The extension "${this.name}" has been turned off.`);
  }

  /**
   * Runs `undo` when the extension is turned off, or at once if it is off already. The function that this gives
   * runs it sooner. Either way it runs once.
   */
  own(undo: () => unknown): () => void {
    const entry = (): unknown => this.#undos.delete(entry) && undo();
    const release = (): void => void this.#attempt(entry);
    this.#undos.add(entry);
    if (this.ended) release();
    else if (this.#undos.size > MAX_OWNED) this.fail(new Error(`It has added over ${MAX_OWNED} things.`));
    return release;
  }

  /**
   * Wraps the extension's own code. A `RequestError` is a refusal, and passes. Anything else that it throws turns the
   * extension off, and comes out as a `RequestError`. Once the extension is off, the code is not run.
   */
  wrap<Args extends unknown[], Result>(
    code: (...args: Args) => Result | Promise<Result>,
  ): (...args: Args) => Promise<Result> {
    return async (...args) => {
      this.requireOn();
      try {
        return await code(...args);
      } catch (error) {
        if (error instanceof RequestError) throw error;
        this.requireOn();
        this.fail(error);
        throw new RequestError(500, `The extension "${this.name}" failed, and has been turned off.`);
      }
    };
  }

  /** Runs a call that must not outlast the extension. Its signal fires then, or when its caller has `gone`. */
  whileOn<Result>(gone: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const signal = AbortSignal.any([gone, this.signal]);
      const giveUp = (): void =>
        reject(this.ended ? this.offError() : new RequestError(409, 'The caller did not wait.'));
      if (signal.aborted) return giveUp();
      // A turn later, so that the call whose failure ended the extension answers with its own error.
      const onAbort = (): void => void setImmediate(giveUp);
      const working = work(signal);
      if (signal.aborted) onAbort();
      signal.addEventListener('abort', onAbort);
      void working.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
    });
  }

  /** Nothing more can be added, and the extension's callbacks are no longer run. */
  end(): void {
    this.#ending.abort();
  }

  /** Undoes all that was added, newest first. */
  async undo(): Promise<void> {
    await Promise.all([...this.#undos].reverse().map((entry) => this.#attempt(entry)));
  }

  /** One undo that fails must not keep the others from running. */
  async #attempt(undo: () => unknown): Promise<void> {
    try {
      await undo();
    } catch (error) {
      console.error(`Could not undo something of the extension "${this.name}": ${messageOf(error)}`);
    }
  }
}
