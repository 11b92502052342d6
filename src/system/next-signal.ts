import type { Signal } from '@shared/signal';

/** The value of whichever signal fires first, or nothing once the time is up or the caller has gone. */
export function nextSignal<T>(
  signals: readonly Pick<Signal<T>, 'on'>[],
  ms: number,
  abort?: AbortSignal,
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const finish = (value?: T): void => {
      clearTimeout(timer);
      abort?.removeEventListener('abort', giveUp);
      for (const unsubscribe of subscriptions) unsubscribe();
      resolve(value);
    };
    const giveUp = (): void => finish();
    const timer = ms === Infinity ? undefined : setTimeout(giveUp, Math.max(0, ms));
    const subscriptions = signals.map((signal) => signal.on(finish));
    abort?.addEventListener('abort', giveUp);
  });
}
