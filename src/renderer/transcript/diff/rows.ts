// A diff's lines in the form that react-diff-view draws, with their colours and changed words.
import { type ChangeObject, diffWordsWithSpace } from 'diff';
import {
  type ChangeData,
  type HunkData,
  type HunkTokens,
  pickRanges,
  type RangeTokenNode,
  tokenize,
} from 'react-diff-view';
import { revealed } from '../text/plain';
import { lowlight } from '../text/syntax';
import type { DiffLine } from './unified';

/** The library's own numbers only count the lines, so that they are unique. Those of `line` are the ones shown. */
export type Row = ChangeData & { line: DiffLine };

/** Colouring more than this would hold the page up. */
const COLOURED_CHARS = 300_000;
/** Two lines that differ by more words than this, or share less of their text, are simply different lines. */
const WORD_EDITS = 24;
const SHARED_PART = 0.35;
const PAIRED_CHARS = 1000;
/** So many removed lines are tried for each added one. */
const PARTNERS = 3;

export function rowsOf(lines: readonly DiffLine[]): Row[] {
  let [before, after] = [0, 0];
  return lines
    .filter(({ kind }) => kind !== 'gap')
    .map((line): Row => {
      const common = { line, content: revealed(line.text) };
      if (line.kind === 'added') return { ...common, type: 'insert', isInsert: true, lineNumber: ++after };
      if (line.kind === 'removed') return { ...common, type: 'delete', isDelete: true, lineNumber: ++before };
      return { ...common, type: 'normal', isNormal: true, oldLineNumber: ++before, newLineNumber: ++after };
    });
}

/** The library draws a hunk from its changes alone. */
export const hunkOf = (changes: Row[]): HunkData => ({
  content: '',
  oldStart: 0,
  oldLines: 0,
  newStart: 0,
  newLines: 0,
  changes,
});

/** Nothing if the two are simply different lines. */
function wordsBetween(old: string, now: string): ChangeObject<string>[] | undefined {
  if (old.length + now.length > PAIRED_CHARS) return undefined;
  const parts = diffWordsWithSpace(old, now, { maxEditLength: WORD_EDITS });
  const shared = parts?.flatMap((part) => (part.added || part.removed ? [] : part.value.trim())).join('');
  return shared && shared.length >= SHARED_PART * Math.min(old.trim().length, now.trim().length)
    ? parts
    : undefined;
}

/** Pairs each added line with a removed one that is like it, in the block above. */
function changedWords(rows: readonly Row[]): [RangeTokenNode[], RangeTokenNode[]] {
  const ranges: [RangeTokenNode[], RangeTokenNode[]] = [[], []];
  let removed: Extract<Row, { type: 'delete' }>[] = [];
  for (const [index, row] of rows.entries()) {
    if (row.type === 'normal' || (row.type === 'delete' && rows[index - 1]?.type !== 'delete')) removed = [];
    if (row.type === 'delete') removed.push(row);
    if (row.type !== 'insert') continue;
    let parts: ChangeObject<string>[] | undefined;
    const at = removed
      .slice(0, PARTNERS)
      .findIndex((old) => (parts = wordsBetween(old.content, row.content)));
    const old = removed.splice(0, at < 0 && removed.length > PARTNERS ? 1 : at + 1).at(-1);
    if (!old || !parts) continue;
    for (const [side, { lineNumber }] of [old, row].entries()) {
      let start = 0;
      for (const { added, removed: gone, value } of parts.filter(
        (part) => !(side === 0 ? part.added : part.removed),
      )) {
        if (added || gone) ranges[side]?.push({ type: 'edit', lineNumber, start, length: value.length });
        start += value.length;
      }
    }
  }
  return ranges;
}

export function tokensOf(rows: Row[], name: string): HunkTokens | undefined {
  if (rows.reduce((sum, { content }) => sum + content.length + 1, 0) > COLOURED_CHARS) return undefined;
  const language = /[^./\\]*$/.exec(name)?.[0].toLowerCase() ?? '';
  const enhancers = [pickRanges(...changedWords(rows))];
  if (!language || !lowlight.registered(language)) return tokenize([hunkOf(rows)], { enhancers });
  const refractor = { highlight: (text: string) => lowlight.highlight(language, text).children };
  return tokenize([hunkOf(rows)], { enhancers, highlight: true, refractor, language });
}
