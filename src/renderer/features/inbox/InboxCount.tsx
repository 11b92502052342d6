import type { ReactNode } from 'react';
import type { InboxEvent } from '@shared/api/inbox';
import type { PaneId } from '@shared/ids';

/** How many things wait for the person or, with none, how many are unread. An interrupted agent counts once. */
export function InboxCount({
  events,
  interrupted,
}: {
  events: readonly InboxEvent[];
  interrupted: readonly PaneId[];
}): ReactNode {
  const waiting = events.filter((event) => event.waiting && !interrupted.includes(event.block_id));
  const urgent = waiting.length + interrupted.length;
  const count = urgent || events.filter(({ read }) => !read).length;
  return (
    count > 0 && (
      <span className="count" data-urgent={urgent > 0 || undefined}>
        {count}
      </span>
    )
  );
}
