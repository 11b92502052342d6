// Compares two texts line by line, and chooses the lines to show.
import { diffArrays } from 'diff';
import type { Comment } from '@shared/api/review';
import type { DiffLine } from '../../transcript/diff/unified';

/** Past this, the two are shown as one text in place of the other. */
const COMPARE_MS = 1000;
const CONTEXT_LINES = 3;
/** A gap takes a line itself. */
const LEAST_GAP = 3;

export function linesBetween(before: string, after: string): DiffLine[] {
  // A carriage return is shown only where the two do not agree on having them.
  const end = /(^|[^\r])\n/.test(before) || /(^|[^\r])\n/.test(after) ? '\n' : '\r\n';
  const [old = [], now = []] = [before, after].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const parts = diffArrays(old, now, { timeout: COMPARE_MS }) ?? [
    { added: false, removed: true, value: old },
    { added: true, removed: false, value: now },
  ];
  let [from, to] = [0, 0];
  return parts.flatMap(({ added, removed, value }) =>
    value.map((line) => ({
      kind: added ? 'added' : removed ? 'removed' : 'same',
      text: line.endsWith(end) ? line.slice(0, -end.length) : line,
      old: added ? undefined : ++from,
      new: removed ? undefined : ++to,
    })),
  );
}

/** The index of the line that a comment goes under, or -1 if these are not the lines that it is on. */
export function placeOf(
  lines: readonly DiffLine[],
  { line, end_line, removed, quote, state }: Comment,
): number {
  const side = removed ? 'old' : 'new';
  const quoted = new Set(quote.map((text) => text.trim()));
  const within = lines.filter((one) => (one[side] ?? 0) >= line && (one[side] ?? 0) <= end_line);
  const last = within.at(-1);
  return last && state !== 'outdated' && within.some(({ text }) => quoted.has(text.trim()))
    ? lines.indexOf(last)
    : -1;
}

/** Runs of indexes, each from its first to after its last: the changes with their context, and the `wanted` lines. */
export function shownRuns(
  lines: readonly DiffLine[],
  wanted: (index: number) => boolean,
): [number, number][] {
  const runs: [number, number][] = [];
  for (const [index, { kind }] of lines.entries()) {
    if (kind === 'same' && !wanted(index)) continue;
    const [from, to] = [
      Math.max(0, index - CONTEXT_LINES),
      Math.min(lines.length, index + 1 + CONTEXT_LINES),
    ];
    const last = runs.at(-1);
    if (last && from - last[1] < LEAST_GAP) last[1] = to;
    else runs.push([from < LEAST_GAP ? 0 : from, to]);
  }
  const last = runs.at(-1);
  if (last && lines.length - last[1] < LEAST_GAP) last[1] = lines.length;
  return runs;
}
