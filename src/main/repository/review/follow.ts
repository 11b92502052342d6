// Finds where some lines of a file are after it has changed.
import { diffArrays } from 'diff';

/** Lines are compared on the thread that serves the shells. Past this, the text alone has to find them. */
const COMPARE_MS = 30;
/** A brace or a blank line is like too many others to be followed. */
const TELLING = /[\p{L}\p{N}]/u;

export const linesOf = (text: string): string[] =>
  text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);

function placesOf(block: readonly string[], lines: readonly string[]): number[] {
  return lines.flatMap((_line, at) =>
    block.every((line, offset) => lines[at + offset] === line) ? at + 1 : [],
  );
}

/** Numbers start at 1, and `last` is included. A change of indentation is no change. Nothing if they have gone. */
export function followLines(
  before: string,
  now: string,
  first: number,
  last: number,
): [number, number] | undefined {
  if (before === now) return [first, last];
  const [old = [], current = []] = [before, now].map((text) => linesOf(text).map((line) => line.trim()));
  const block = old.slice(first - 1, last);
  const telling = block.some((line) => TELLING.test(line));
  // This also finds a block that has moved, which a diff takes for one that was removed.
  const [place, other] = placesOf(block, current);
  const besideSame = (offset: number): boolean =>
    TELLING.test(old[first - 1 + offset] ?? '') &&
    old[first - 1 + offset] === current[(place ?? 0) - 1 + offset];
  // One line alone, such as `return null;`, may be another's twin.
  const sure =
    block.filter((line) => TELLING.test(line)).length > 1 || besideSame(-1) || besideSame(block.length);
  if (telling && sure && place && !other && placesOf(block, old).length === 1)
    return [place, place + last - first];

  const kept: number[] = [];
  let [from, to] = [1, 1];
  for (const { added, removed, value } of diffArrays(old, current, { timeout: COMPARE_MS }) ?? []) {
    if (!added && !removed)
      for (let line = Math.max(from, first); line < Math.min(from + value.length, last + 1); line++)
        kept.push(to + line - from);
    if (!added) from += value.length;
    if (!removed) to += value.length;
  }
  const [start, end] = [kept[0], kept.at(-1)];
  const recognised = !telling || kept.some((line) => TELLING.test(current[line - 1] ?? ''));
  return start && end && recognised ? [start, end] : undefined;
}
