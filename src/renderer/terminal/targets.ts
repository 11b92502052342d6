// Quick select: the addresses, paths and hashes on a terminal's screen, each with the letters that choose it.
import type { Grid, Place } from './grid';
import { WEB_ADDRESS } from './references';

export interface Target {
  kind: 'address' | 'path' | 'hash';
  text: string;
  start: Place;
  /** Its last cell. */
  end: Place;
  label: string;
}

/** The easiest to reach come first. */
const LETTERS = 'asdfjklghweruioqtypzxcvbnm';
/** Rows of a wrapped line that are read beyond the screen's edges. */
const REACH_ROWS = 10;

const NAME = String.raw`[\p{L}\p{N}\p{M}_.@+~%-]`;
const KINDS: Record<Target['kind'], string> = {
  address: WEB_ADDRESS.source,
  // It has a slash and a letter, an ending, a leading dot or a line, and may be on a host.
  path: String.raw`(?<!${NAME}|/)(?:(?:[\w.-]+@[\w.-]+:)?(?=[\d./~]*\p{L})${NAME}*(?:/${NAME}+)+/?|${NAME}+\.\p{L}[\p{L}\p{N}]{0,9}(?![\p{L}\p{N}(])|\.\p{L}${NAME}+|\p{Lu}\p{L}*file(?=:\d))(?<!\.)(?::\d+){0,2}`,
  hash: String.raw`\b(?:0x[\da-fA-F]{4,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)[\da-f]{7,128}|\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?)\b`,
};
const ANY = new RegExp(
  Object.entries(KINDS)
    .map(([kind, source]) => `(?<${kind}>${source})`)
    .join('|'),
  'gu',
);

/** No label is the start of another. */
function labelsFor(count: number): string[] {
  const labels = LETTERS.split('');
  while (labels.length < count) {
    const [stem] = labels.splice(
      labels.findLastIndex(({ length }) => length === labels[0]?.length),
      1,
    );
    labels.push(...LETTERS.split('').map((letter) => `${stem}${letter}`));
  }
  return labels;
}

/** From the bottom, where the newest is. The same text has the same label wherever it stands. */
export function targetsIn(grid: Grid, top: number, rows: number): Target[] {
  const found: Omit<Target, 'label'>[] = [];
  for (let y = Math.max(top - REACH_ROWS, grid.lineAround(top)[0]); y < top + rows; y++) {
    const first = y;
    let line = grid.text(y);
    while (grid.wraps(y) && y < top + rows + REACH_ROWS) line += grid.text(++y);
    for (const { 0: text, index, groups = {} } of line.matchAll(ANY)) {
      const [start, end] = [grid.placeOf(first, index), grid.placeOf(first, index + text.length - 1)];
      const kind = groups.address ? 'address' : groups.path ? 'path' : 'hash';
      if (end.y >= top && start.y < top + rows) found.unshift({ kind, text, start, end });
    }
  }
  const texts = [...new Set(found.map(({ text }) => text))];
  const labels = labelsFor(texts.length);
  return found.map((target) => ({ ...target, label: labels[texts.indexOf(target.text)] ?? '' }));
}
