import { DEFAULT_PEN, hasBackground, switchPen } from '@system/screen/pen';
import type { Graphemes, Pen, Row } from '@system/screen/state';
/**
 * Writes a row as text that any width can take: it only ever prints onwards, and leaves the wrapping to the terminal.
 * The price is that an erased cell amid text comes back as a space. `paint.ts` is exact, but only at one width.
 */
import { cellStart, printable, SEPARATOR, stateAfter, withPen } from './paint';

export interface Flow {
  /** Starts and ends with the default pen. */
  painted: string;
  columns: number;
  /**
   * One character for each cell, whose code is twice the length of the cell's text, plus one if the cell is wide.
   * Undefined while every cell is narrow and one code unit long.
   */
  shape: string | undefined;
  /** Colours the rest of the row, if the line ends here. */
  ending: string;
}

/** The shape of a narrow cell of one code unit. */
const PLAIN_CELL = '\x02';
/** In code units. No script puts nearly so many marks on one character, and its length must fit in a shape. */
const MAX_CELL_CHARS = 1024;
const DEL = 0x7f;
const ERASE_REST = '\x1b[K';
/** The sequences that `painted` can hold. */
const SEQUENCES = /\x1b(?:\[[\d;:]*(?:m|"q)|\][^\x1b]*|\\)/g;

export function flowRow(graphemes: Graphemes, row: Row, cols: number): Flow {
  const { end, fill } = splitOffFill(row, cols);
  const parts: string[] = [];
  const shapes: string[] = [];
  let [pen, joinState, col] = [DEFAULT_PEN, 0, 0];
  let [plain, tinted] = [true, hasBackground(fill)];
  while (col < end) {
    if (!row.hasPen(col, pen)) {
      const next = row.pen(col);
      parts.push(switchPen(pen, next));
      pen = next;
      tinted ||= hasBackground(pen);
    }
    const own = row.text(col);
    const simple = own.length === 1 && own.charCodeAt(0) < DEL && row.width(col) === 1;
    const text = simple ? row.asciiRun(col, pen) : own ? printable(graphemes, row, col, cols) : ' ';
    const joins = graphemes.joined(graphemes.next(joinState, text.codePointAt(0) ?? 0));
    if (joins || (col === 0 && row.wrapped && !simple)) parts.push(SEPARATOR);
    if (simple) {
      joinState = stateAfter(graphemes, text.slice(-1));
      parts.push(text);
      shapes.push(PLAIN_CELL.repeat(text.length));
      col += text.length;
      continue;
    }
    const kept = text.slice(0, MAX_CELL_CHARS);
    joinState = stateAfter(graphemes, kept);
    const wide = graphemes.width(joinState) === 2;
    parts.push(kept);
    shapes.push(String.fromCharCode(2 * kept.length + Number(wide)));
    plain &&= kept.length === 1 && !wide;
    col += wide ? 2 : 1;
  }
  parts.push(switchPen(pen, DEFAULT_PEN));
  // A row that scrolls in takes the pen's background, so a line that may wrap in colour must erase what follows it.
  const ending = tinted ? withPen(fill, ERASE_REST) : '';
  return { painted: parts.join(''), columns: col, shape: plain ? undefined : shapes.join(''), ending };
}

/** The erased cells that reach the margin are no part of the text, whatever their colour. */
function splitOffFill(row: Row, cols: number): { end: number; fill: Pen } {
  const erased = (col: number): boolean => !row.text(cellStart(row, col));
  let end = row.end();
  if (end < cols || !erased(cols - 1)) return { end, fill: DEFAULT_PEN };
  const fill = row.pen(cols - 1);
  while (end > 0 && erased(end - 1) && row.hasPen(end - 1, fill)) end--;
  return { end, fill };
}

export function joinFlows(first: Flow, second: Flow): Flow {
  const plain = first.shape === undefined && second.shape === undefined;
  return {
    painted: first.painted + second.painted,
    columns: first.columns + second.columns,
    shape: plain ? undefined : shapeOf(first) + shapeOf(second),
    ending: second.ending || (first.ending && ERASE_REST),
  };
}

function shapeOf({ shape, columns }: Flow): string {
  return shape ?? PLAIN_CELL.repeat(columns);
}

export function flowText({ painted }: Flow): string {
  return painted.replaceAll(SEQUENCES, '');
}

/**
 * Follows a terminal as it prints a flow from column `from`. It calls `wrap` with the offset in the flow's text at which
 * each new row starts, and gives the column after the last cell, which is `cols` if that fills its row.
 */
export function wrapFlow(flow: Flow, from: number, cols: number, wrap: (offset: number) => void): number {
  const { shape, columns } = flow;
  let col = from;
  if (shape === undefined || from + columns <= cols) {
    for (col += columns; col > cols; col -= cols) wrap(columns - (col - cols));
    return col;
  }
  for (let [cell, offset] = [0, 0]; cell < shape.length; cell++) {
    const code = shape.charCodeAt(cell);
    const width = 1 + (code & 1);
    if (col + width > cols) {
      wrap(offset);
      col = 0;
    }
    col += width;
    offset += code >> 1;
  }
  return col;
}
