// The checks that let one call or stream begin. They are made again whenever rights change, and the first that fails
// ends it. A handler therefore asks for a pane once, and is held to that for as long as it runs or streams.
import type { Signal, Unsubscribe } from '@shared/signal';

export class Permit {
  /** By what each is for, so that a handler which asks in a loop adds only one. */
  readonly #checks = new Map<string, () => unknown>();

  constructor(private readonly rightsChanged: Signal) {}

  /** `check` throws the refusal. It runs now, and is kept if it passes. */
  require<T>(subject: string, check: () => T): T {
    const result = check();
    this.#checks.set(subject, check);
    return result;
  }

  /** Calls `end` once, with the refusal, as soon as any check fails. */
  whenLost(end: (refusal: unknown) => void): Unsubscribe {
    const stop = this.rightsChanged.on(() => {
      try {
        for (const check of this.#checks.values()) check();
      } catch (refusal) {
        stop();
        end(refusal);
      }
    });
    return stop;
  }

  /** If the permit is lost while `work` runs, its signal fires and the refusal is thrown at once. */
  async hold<T>(callerGone: AbortSignal, work: (signal: AbortSignal) => T | Promise<T>): Promise<T> {
    const refused = new AbortController();
    const result = work(AbortSignal.any([callerGone, refused.signal]));
    // Work that is done at once may have ended its caller's own rights, as when a device revokes itself.
    if (!(result instanceof Promise)) return result;
    const lost = Promise.withResolvers<never>();
    const stopWatching = this.whenLost((refusal) => {
      lost.reject(refusal);
      refused.abort();
    });
    try {
      return await Promise.race([lost.promise, result]);
    } finally {
      stopWatching();
    }
  }
}
