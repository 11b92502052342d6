import { type ReactNode, useSyncExternalStore } from 'react';
import { ageOf } from '@shared/inbox';

/** Ages are in whole minutes. */
const TICK_MS = 15_000;

function onTick(notify: () => void): () => void {
  const timer = setInterval(notify, TICK_MS);
  return () => clearInterval(timer);
}

/** How long ago something was, with the moment itself as its tooltip. */
export function Age({ ms }: { ms: number }): ReactNode {
  const age = useSyncExternalStore(onTick, () => ageOf(Date.now() - ms));
  const moment = new Date(ms);
  return (
    <time className="age" dateTime={moment.toISOString()} title={moment.toLocaleString()}>
      {age}
    </time>
  );
}
