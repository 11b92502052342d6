// Joins a feed to a scrolling element: which entries to draw, and when to fetch earlier ones.
import { type RefObject, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Entry } from '@shared/transcript';
import { Scroller } from './scroller';
import { capped, earlier, later, latest, roomFor, within } from './span';

export interface Scrolling {
  /** For the element that scrolls. */
  log: RefObject<HTMLDivElement | null>;
  /** The newest entry, which need not be among those `shown`. */
  last: Entry | undefined;
  shown: readonly Entry[];
  following: boolean;
  jump: () => void;
  hold: () => void;
  /** Scrolls to one of the entries, and marks it. */
  reveal: (id: number) => void;
}

/** Someone reading back gets this many times the room, so that a long selection holds. */
const READING_ROOM = 3;
/** Long enough for the eye to find an entry that has been scrolled to. */
const MARKED_MS = 2500;

export function useScrolling(entries: readonly Entry[], loadEarlier?: () => Promise<unknown>): Scrolling {
  const log = useRef<HTMLDivElement>(null);
  const [scroller] = useState(() => new Scroller());
  const [following, setFollowing] = useState(true);
  const [chosen, setSpan] = useState(() => latest(entries));
  const loading = useRef(false);

  const most = roomFor(innerHeight) * (following ? 1 : READING_ROOM);
  const oldest = entries[0]?.id ?? 1;
  // The feed starts again from its last page when it has fallen behind.
  const lost = chosen.first < oldest || (following && chosen.last !== undefined);
  const span = lost ? latest(entries) : capped(entries, chosen, following ? 'last' : 'first', most);
  if (span !== chosen) setSpan(span);

  const near = useEffectEvent((edge: 'top' | 'bottom'): void => {
    if (edge === 'bottom') setSpan(later(entries, span, most));
    else if (span.first > oldest) setSpan(earlier(entries, span, following ? Infinity : most));
    else if (loadEarlier && !loading.current) {
      loading.current = true;
      void loadEarlier().finally(() => (loading.current = false));
    }
  });
  useLayoutEffect(
    () => (log.current ? scroller.attach(log.current, { following: setFollowing, near }) : undefined),
    [scroller],
  );
  useLayoutEffect(() => scroller.drawn(span.last === undefined), [scroller, span, oldest]);
  const last = entries.at(-1);
  useLayoutEffect(() => scroller.changed(), [scroller, last?.id]);

  const [actions] = useState(() => ({ jump: () => scroller.follow(), hold: () => scroller.hold() }));
  const reveal = (id: number): void => {
    flushSync(() => {
      scroller.hold();
      setSpan(earlier(entries, later(entries, { first: id, last: id }, Infinity), Infinity));
    });
    const entry = log.current?.querySelector(`[data-entry="${id}"]`);
    entry?.scrollIntoView({ block: 'center' });
    entry?.animate([{ background: 'var(--selected)', offset: 0 }], {
      duration: MARKED_MS,
      easing: 'ease-in',
    });
  };
  return { log, last, shown: within(entries, span), following, reveal, ...actions };
}
