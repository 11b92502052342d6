// What an edit changes, as the hunks of a unified diff.
import { structuredPatch, type StructuredPatchHunk as Hunk } from 'diff';
import type { Card } from './tandem-tools';
import { shortPath } from './wording';

/** No shell moves while texts are compared. Past this, the differing stretch is shown as replaced whole. */
const COMPARE_MS = 50;
const CONTEXT_LINES = 3;

/** An empty range is numbered by the line before it. */
const range = (start: number, lines: number): string =>
  `${lines === 0 ? Math.max(start - 1, 0) : start},${lines}`;

export function formatHunks(hunks: readonly Hunk[]): string {
  return hunks
    .map(
      ({ oldStart, oldLines, newStart, newLines, lines }) =>
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}`,
    )
    .join('\n');
}

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

function replacedWhole(before: string, after: string): Hunk {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const shorter = Math.min(old.length, fresh.length);
  let head = 0;
  while (head < shorter && old[head] === fresh[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const removed = old.slice(head, old.length - tail).map((line) => `-${line}`);
  const added = fresh.slice(head, fresh.length - tail).map((line) => `+${line}`);
  return {
    oldStart: head + 1,
    oldLines: removed.length,
    newStart: head + 1,
    newLines: added.length,
    lines: [...removed, ...added],
  };
}

/** Empty if nothing differs. A new file's `before` is the empty string. */
export function unifiedDiff(before: string, after: string): string {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: CONTEXT_LINES,
    timeout: COMPARE_MS,
  });
  return formatHunks(patch?.hunks ?? [replacedWhole(before, after)]);
}

/** The card of an edit that a record gives as a whole patch of one file. Nothing if that has no hunk. */
export function editOf(file: string, patch: string | undefined, cwd: string): Card | undefined {
  const start = patch?.search(/^@@/m) ?? -1;
  if (!patch || start === -1) return undefined;
  const path = shortPath(file, cwd);
  const diffs = [{ path, unified: patch.slice(start).trimEnd() }];
  return { kind: 'edit', title: `Edit ${path}`, diffs, input: undefined, output: undefined };
}
