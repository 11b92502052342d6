// Reads unified hunks into numbered lines.

export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'gap';
  text: string;
  /** Its numbers in the old file and the new. One is absent where it is not in that file, or the hunk does not say. */
  old?: number | undefined;
  new?: number | undefined;
}

export interface Diff {
  lines: DiffLine[];
  added: number;
  removed: number;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

export function readDiff(unified: string): Diff {
  const diff: Diff = { lines: [], added: 0, removed: 0 };
  let at: { old: number; new: number } | undefined;
  for (const line of unified.replace(/\r?\n$/, '').split(/\r?\n/)) {
    const text = line.slice(1);
    if (line.startsWith('@@') || line === '[…]') {
      const hunk = HUNK.exec(line);
      at = hunk ? { old: Number(hunk[1]), new: Number(hunk[2]) } : undefined;
      if (diff.lines.length > 0) diff.lines.push({ kind: 'gap', text: '' });
    } else if (line.startsWith('+')) {
      diff.added++;
      diff.lines.push({ kind: 'added', text, new: at && at.new++ });
    } else if (line.startsWith('-')) {
      diff.removed++;
      diff.lines.push({ kind: 'removed', text, old: at && at.old++ });
    } else if (!line.startsWith('\\') && unified !== '') {
      diff.lines.push({ kind: 'same', text, old: at && at.old++, new: at && at.new++ });
    }
  }
  return diff;
}
