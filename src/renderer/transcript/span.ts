// Which entries are in the page: a run of them around what the person is reading, so that drawing costs the same
// however long the transcript is. Within it they are ordinary elements, which can be selected across and read aloud.
import type { Entry } from '@shared/transcript';

/** Entry ids. With no `last`, it takes in new entries as they come. */
export interface Span {
  first: number;
  last?: number;
}

/** How much is added at a time, in short entries: a few screens. */
const STEP = 50;
/** The least height of an entry. */
const ENTRY_PX = 24;
/** Text that costs as much to draw as another entry. */
const ENTRY_CHARS = 2000;

const indexOf = (entries: readonly Entry[], id: number): number => id - (entries[0]?.id ?? id);

/** The id at which a step is used up, or the entries are, going one way from `from`. */
function reach(entries: readonly Entry[], from: number, direction: 1 | -1): number {
  let [id, left] = [from, STEP];
  for (;;) {
    const next = entries[indexOf(entries, id + direction)];
    if (!next || left <= 0) return id;
    left -= 1 + Math.floor(next.text.length / ENTRY_CHARS);
    id = next.id;
  }
}

const newest = (entries: readonly Entry[]): number => entries.at(-1)?.id ?? 0;

export function within(entries: readonly Entry[], { first, last }: Span): readonly Entry[] {
  return entries.slice(
    Math.max(0, indexOf(entries, first)),
    last === undefined ? undefined : indexOf(entries, last) + 1,
  );
}

export function latest(entries: readonly Entry[]): Span {
  return { first: reach(entries, newest(entries) + 1, -1) };
}

/** How many entries to keep while following: enough for three screens, so that dropping some never calls for more. */
export function roomFor(heightPx: number): number {
  return Math.max(2 * STEP, Math.ceil((3 * heightPx) / ENTRY_PX));
}

export function earlier(entries: readonly Entry[], span: Span, most: number): Span {
  return capped(entries, { ...span, first: reach(entries, span.first, -1) }, 'first', most);
}

export function later(entries: readonly Entry[], span: Span, most: number): Span {
  const last = reach(entries, span.last ?? newest(entries), 1);
  return capped(
    entries,
    { first: span.first, last: last < newest(entries) ? last : undefined },
    'last',
    most,
  );
}

/** Shortens a span to `most` entries. One that fits is returned as the same object. */
export function capped(entries: readonly Entry[], span: Span, keep: 'first' | 'last', most: number): Span {
  const end = span.last ?? newest(entries);
  if (end - span.first < most) return span;
  return keep === 'first' ? { ...span, last: span.first + most - 1 } : { ...span, first: end - most + 1 };
}
