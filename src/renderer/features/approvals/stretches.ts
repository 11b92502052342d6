// Finds the changed lines of any diff in an approval's detail. Nothing is left out, since a command can look like one.

export interface Stretch {
  change: 'hunk' | 'added' | 'removed' | undefined;
  /** Whole lines. */
  text: string;
}

export function stretchesOf(detail: string): Stretch[] {
  const stretches: Stretch[] = [];
  let inHunk = false;
  for (const line of detail.split(/(?<=\n)/)) {
    const starts = /^@@ -[\d,]+ \+[\d,]+ @@\n/.test(line);
    inHunk = starts || (inHunk && /^[-+ \\]/.test(line));
    const sign = inHunk ? line[0] : undefined;
    const change = starts ? 'hunk' : sign === '+' ? 'added' : sign === '-' ? 'removed' : undefined;
    // The CR of a file with CRLF line ends is dropped, so that it is not shown as a control character.
    const text = inHunk ? line.replace(/\r(?=\n|$)/, '') : line;
    const last = stretches.at(-1);
    if (last && last.change === change) last.text += text;
    else stretches.push({ change, text });
  }
  return stretches;
}
