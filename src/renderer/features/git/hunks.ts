import { type Diff, readDiff } from '../../transcript/diff/unified';

/** Each hunk, with the line of the new file at which its first change is. */
export function readHunks(unified: string): { diff: Diff; line: number }[] {
  if (unified === '') return [];
  return unified.split(/\n(?=@@ )/).map((hunk) => {
    const diff = readDiff(hunk);
    const start = Number(/ \+(\d+)/.exec(hunk)?.[1] ?? 1);
    const context = diff.lines.findIndex(({ kind }) => kind !== 'same');
    return { diff, line: Math.max(1, start + Math.max(0, context)) };
  });
}
