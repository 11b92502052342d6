import type { ReactNode } from 'react';
import { ageOf } from '@shared/inbox';
import { useClock } from './clock';

/** How long ago something was, with the moment itself as its tooltip. */
export function Age({ ms }: { ms: number }): ReactNode {
  const age = useClock((now) => ageOf(now - ms));
  const moment = new Date(ms);
  return (
    <time className="age" dateTime={moment.toISOString()} title={moment.toLocaleString()}>
      {age}
    </time>
  );
}
