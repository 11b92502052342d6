// vi's motions by word, paragraph, character and search, on a terminal's cells.
import { compare, type Grid, type Place } from './grid';

export type Way = 1 | -1;

/** The next character, or the break after a line, which is one past its last cell. Nothing at either end. */
function step(grid: Grid, { x, y }: Place, way: Way): Place | undefined {
  const lastIn = (row: number): number => Math.max(0, grid.cells(row).length - (grid.wraps(row) ? 1 : 0));
  let next = { x: x + way, y };
  if (next.x < 0) next = { x: lastIn(y - 1), y: y - 1 };
  else if (next.x > lastIn(y)) next = { x: 0, y: y + 1 };
  if (next.y < 0 || next.y > grid.lastRow) return undefined;
  return grid.cells(next.y)[next.x] === '' ? step(grid, next, way) : next;
}

/** Blanks are 0. With `big`, all else is one kind; otherwise letters and digits are another than symbols. */
function kindOf(grid: Grid, place: Place | undefined, big: boolean): number {
  const text = (place && grid.cells(place.y)[place.x]) ?? ' ';
  return /^\s/.test(text) ? 0 : big || /^[\p{L}\p{N}_]/u.test(text) ? 1 : 2;
}

/** The next place in that direction at which a word has its start, or with `edge` 1 its end. */
export function word(grid: Grid, from: Place, way: Way, edge: Way, big: boolean): Place {
  let at = from;
  for (let next = step(grid, at, way); next; next = step(grid, at, way)) {
    at = next;
    const kind = kindOf(grid, at, big);
    if (kind !== 0 && kind !== kindOf(grid, step(grid, at, edge), big)) break;
  }
  return at;
}

/** The word at a place, as `*` searches for it. */
export function wordAt(grid: Grid, { x, y }: Place): string {
  const inWord = (col: number): boolean =>
    kindOf(grid, { x: col, y }, false) === 1 || grid.cells(y)[col] === '';
  let [start, end] = [x, x];
  while (inWord(x) && inWord(start - 1)) start--;
  while (inWord(end)) end++;
  return grid.cells(y).slice(start, end).join('');
}

export function paragraph(grid: Grid, { y: from }: Place, way: Way): Place {
  const [empty, last] = [(y: number): boolean => grid.text(y) === '', grid.lastRow];
  let y = from + way;
  while (y > 0 && y < last && !(empty(y) && !empty(y - way))) y += way;
  return { x: 0, y };
}

/** `f` and `F`, or with `short` `t` and `T`, within the row. */
export function toCharacter(grid: Grid, from: Place, char: string, way: Way, short: boolean): Place {
  const cells = grid.cells(from.y);
  for (let x = from.x + way * (short ? 2 : 1); x >= 0 && x < cells.length; x += way)
    if (cells[x] === char) return { x: short ? x - way : x, y: from.y };
  return from;
}

/** The next match in that direction, going round the end. */
export function search(grid: Grid, from: Place, sought: string, way: Way): Place | undefined {
  const rows = grid.lastRow + 1;
  for (let gone = 0; gone <= rows; gone++) {
    const found = grid.find((from.y + way * gone + 2 * rows) % rows, sought);
    const ahead = gone === 0 ? found.filter((place) => way * compare(place, from) > 0) : found;
    if (ahead.length > 0) return ahead.at(way > 0 ? 0 : -1);
  }
  return undefined;
}
