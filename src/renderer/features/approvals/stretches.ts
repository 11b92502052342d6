// Finds the hunks of any diff in an approval's detail. No line of them is left out, since a command can look like one.
import { type DiffLine, readDiff } from '../../transcript/diff/unified';

export interface Stretch {
  /** Whole lines. */
  text: string;
  /** The same, if they are hunks. */
  lines?: DiffLine[] | undefined;
}

/** Git's remark about a missing line feed is the only line that starts with a backslash. */
const HUNKS =
  /((?<=^|\n)(?:@@ -[\d,]+ \+[\d,]+ @@\n(?:(?:[-+ ][^\n]*|\\ No newline at end of file)(?:\n|$))*)+)/;

export function stretchesOf(detail: string): Stretch[] {
  return detail
    .split(HUNKS)
    .map((text, index) => ({ text, lines: index % 2 === 1 ? readDiff(text).lines : undefined }))
    .filter(({ text }) => text !== '');
}
