// Reads unified hunks into numbered lines.

interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'gap';
  text: string;
  /** In the old file for a removed line, and otherwise in the new. Absent where the hunk does not say. */
  number?: number;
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
      diff.lines.push({ kind: 'added', text, number: at && at.new++ });
    } else if (line.startsWith('-')) {
      diff.removed++;
      diff.lines.push({ kind: 'removed', text, number: at && at.old++ });
    } else if (!line.startsWith('\\') && unified !== '') {
      if (at) at.old++;
      diff.lines.push({ kind: 'same', text, number: at && at.new++ });
    }
  }
  return diff;
}
