// How the inbox is ordered and worded, in the window, on the phone and on the command line alike.
import type { InboxEvent } from './api/inbox';
import type { PaneId } from './ids';

const HEADLINES = { needs_input: 'Asked', done: 'Finished', failed: 'Failed' };

/** From events that are newest first: the questions that wait, longest first, and then the rest. */
export function sortInbox<Event extends InboxEvent>(
  events: readonly Event[],
): [waiting: Event[], past: Event[]] {
  return [events.filter(({ waiting }) => waiting).toReversed(), events.filter(({ waiting }) => !waiting)];
}

/** The question of an interrupted agent cannot be answered until it has gone on and asked again. */
export function withLapsed<Event extends InboxEvent>(
  events: readonly Event[],
  panes: readonly { block_id: PaneId; interrupted: boolean }[],
): Event[] {
  const lapsed = new Set(panes.flatMap(({ block_id, interrupted }) => (interrupted ? block_id : [])));
  return events.map((event) =>
    lapsed.has(event.block_id) && !event.approval_id ? { ...event, waiting: false } : event,
  );
}

export function headlineOf({ status, waiting }: InboxEvent): string {
  return waiting ? 'Needs you' : HEADLINES[status];
}

/** Such as `now`, `4 m`, `2 h` and `3 d`. */
export function ageOf(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes} m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} d`;
}
