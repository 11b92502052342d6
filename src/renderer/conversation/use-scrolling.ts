// Joins a feed to a scrolling element: which entries to draw, and when to fetch earlier ones.
import { type RefObject, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { Entry } from '@shared/transcript';
import { Scroller } from './scroller';
import { capped, earlier, later, latest, within } from './span';

interface Scrolling {
  shown: readonly Entry[];
  following: boolean;
  jump: () => void;
  hold: () => void;
}

export function useScrolling(
  log: RefObject<HTMLElement | null>,
  entries: readonly Entry[],
  loadEarlier: () => Promise<unknown>,
): Scrolling {
  const [scroller] = useState(() => new Scroller());
  const [following, setFollowing] = useState(true);
  const [chosen, setSpan] = useState(() => latest(entries));
  const loading = useRef(false);

  const oldest = entries[0]?.id ?? 1;
  // The feed starts again from its last page when it has fallen behind.
  const lost = chosen.first < oldest || (following && chosen.last !== undefined);
  const span = lost ? latest(entries) : capped(entries, chosen, following ? 'last' : 'first');
  if (span !== chosen) setSpan(span);

  const near = useEffectEvent((edge: 'top' | 'bottom'): void => {
    if (edge === 'bottom') setSpan(later(entries, span));
    else if (span.first > oldest) setSpan(earlier(entries, span));
    else if (!loading.current) {
      loading.current = true;
      void loadEarlier().finally(() => (loading.current = false));
    }
  });
  useLayoutEffect(
    () => (log.current ? scroller.attach(log.current, { following: setFollowing, near }) : undefined),
    [log, scroller],
  );
  const count = entries.length;
  useLayoutEffect(() => scroller.drawn(span.last === undefined), [scroller, span, count]);

  const [actions] = useState(() => ({ jump: () => scroller.follow(), hold: () => scroller.hold() }));
  return { shown: within(entries, span), following, ...actions };
}
