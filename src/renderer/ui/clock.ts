// The time, for what shows it in whole minutes.
import { useSyncExternalStore } from 'react';

const TICK_MS = 15_000;

function onTick(notify: () => void): () => void {
  const timer = setInterval(notify, TICK_MS);
  return () => clearInterval(timer);
}

/** What `read` makes of the time. The component is drawn again only when that changes. */
export const useClock = <T extends string | number>(read: (nowMs: number) => T): T =>
  useSyncExternalStore(onTick, () => read(Date.now()));
