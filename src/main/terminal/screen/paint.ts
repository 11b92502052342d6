/**
 * Writes the text that repaints rows, cell for cell and with their wrap flags. Every row starts and
 * ends with the default pen, so a snapshot can begin at any of them.
 */
import { DEFAULT_PEN, hasBackground, isErasable, switchPen } from '@system/screen/pen';
import type { BufferState, Graphemes, Pen, Row, TerminalState } from '@system/screen/state';

const DEL = 0x7f;
/** An invisible wide character, printed for its effect on the cells around it and then erased. */
const WIDE_SPACE = '\u3000';
/** A lone string terminator. It does nothing, but keeps the characters on either side in separate cells. */
export const SEPARATOR = '\x1b\\';

export type PaintOlder = (firstRow: Row, maxBytes: number) => Buffer[];

/**
 * A buffer's rows, for a blank terminal with the cursor at the top left: the visible ones, after as
 * much of the newest scrollback as keeps the whole within `maxBytes`. `older` paints what lies above
 * the buffer's first row, within the bytes that are left.
 */
export function paintBuffer(
  state: TerminalState,
  buffer: BufferState,
  maxBytes: number,
  older?: PaintOlder,
): { above: Buffer[]; rows: string } {
  const pieces: string[] = [];
  let bytes = 0;
  let top: Row | undefined;
  for (let index = state.size.rows - 1; index >= -buffer.history; index--) {
    const row = buffer.row(index);
    const piece = paintRow(state, row) + (top ? advance(state, row, top) : '');
    bytes += Buffer.byteLength(piece);
    if (index < 0 && bytes + Buffer.byteLength(begin(state, row)) > maxBytes) break;
    pieces.push(piece);
    top = row;
  }
  const whole = pieces.length === state.size.rows + buffer.history;
  const above = (whole && top && older?.(top, maxBytes - bytes)) || [];
  return { above, rows: (above.length > 0 ? '' : begin(state, top)) + pieces.reverse().join('') };
}

/** The first row can continue one that is gone: wrap from a stand-in, and then remove that. */
function begin({ size }: TerminalState, first: Row | undefined): string {
  if (!first?.wrapped) return '';
  return `\x1b[${size.cols}G${WIDE_SPACE}${size.rows > 1 ? '\x1b[S' : '\x1b[3J'}\x1b[H\x1b[2X`;
}

/** Moves from the end of a painted row to the next. Only printing past the margin flags a row as wrapped. */
function advance({ size, graphemes }: TerminalState, row: Row, next: Row): string {
  if (!next.wrapped) return '\r\n';
  const last = size.cols - 1;
  const lastText = row.text(cellStart(row, last));
  const nextText = next.text(0);
  // A row that scrolls in takes the pen's background, which the next row's erased cells may not have.
  if (lastText && nextText && !hasBackground(next.pen(0)) && styledBlanks(next, next.end()).length === 0) {
    return joins(graphemes, stateAfter(graphemes, lastText), nextText) ? SEPARATOR : '';
  }
  // A wide character that does not fit leaves the last cell erased, with the pen it was printed in.
  return forceWrap(size.cols, lastText !== '', lastText ? DEFAULT_PEN : row.pen(last));
}

/** Moves to the start of a blank row that is flagged as wrapped, from a row that is `full` to the margin or is not. */
export function forceWrap(cols: number, full: boolean, pen = DEFAULT_PEN): string {
  return `${full ? SEPARATOR : `\x1b[${cols}G`}${withPen(pen, WIDE_SPACE)}\r\x1b[${cols}X`;
}

function paintRow({ size, graphemes }: TerminalState, row: Row): string {
  const end = row.end();
  let out = '';
  let pen = DEFAULT_PEN;
  let joinState = 0;
  let hasStyledBlanks = false;
  const takePenOf = (col: number): void => {
    if (row.hasPen(col, pen)) return;
    const next = row.pen(col);
    out += switchPen(pen, next);
    pen = next;
  };

  for (let col = 0; col < end;) {
    const text = row.text(col);
    if (text) {
      takePenOf(col);
      const code = text.codePointAt(0) ?? 0;
      let next = graphemes.next(joinState, code);
      if (graphemes.joined(next)) {
        out += SEPARATOR;
        next = graphemes.next(0, code);
      }
      // Nearly every cell is one of the first two kinds, and a snapshot has half a million cells.
      if (text.length === 1 && code < DEL && row.width(col) === 1) {
        const run = row.asciiRun(col, pen);
        out += run;
        col += run.length;
      } else if (text.length === 1 && graphemes.width(next) === row.width(col) && col < size.cols - 1) {
        out += text;
        col += graphemes.width(next);
      } else {
        const printed = printable(graphemes, row, col, size.cols);
        next = stateAfter(graphemes, printed);
        out += printed;
        col += graphemes.width(next);
      }
      joinState = next;
      continue;
    }
    const blank = row.pen(col);
    let count = 1;
    while (col + count < end && !row.text(col + count) && row.hasPen(col + count, blank)) count++;
    if (!isErasable(blank)) {
      hasStyledBlanks = true;
    } else if (hasBackground(blank)) {
      takePenOf(col);
      out += `\x1b[${count}X`;
    }
    col += count;
    if (col < end) out += `\x1b[${count}C`;
    joinState = 0;
  }
  out += switchPen(pen, DEFAULT_PEN);
  return hasStyledBlanks ? paintStyledBlanks(row, size.cols) + out : out;
}

/** The columns of erased cells with more than a background: what is left of a half-overwritten wide character. */
function styledBlanks(row: Row, end: number): number[] {
  const cols: number[] = [];
  for (let col = 0; col < end; col++) {
    if (!row.text(cellStart(row, col)) && !isErasable(row.pen(col))) cols.push(col);
  }
  return cols;
}

/** Makes each such cell the way it came about. That uses the cell beside it, so it precedes the row's text. */
function paintStyledBlanks(row: Row, width: number): string {
  const overwriteHalf = (col: number, other: number): string => {
    const toOther = `\x1b[${other + 1}G`;
    const halves = `\x1b[${Math.min(col, other) + 1}G${WIDE_SPACE}${toOther} `;
    return `${withPen(row.pen(col), halves)}${toOther}\x1b[X`;
  };
  const cols = styledBlanks(row, width);
  let out = '';
  if (cols[0] === 0) out += overwriteHalf(0, 1);
  // The first two cells would each need the other, so the second is made one column further on.
  if (cols[0] === 0 && cols[1] === 1 && width > 2)
    out += `\x1b[2G${withPen(row.pen(1), `${WIDE_SPACE}\x1b[2G `)}\x1b[2G\x1b[P`;
  for (const col of cols.toReversed()) {
    if (col > 1 || (col === 1 && cols[0] !== 0)) out += overwriteHalf(col, col - 1);
  }
  return `${out}\r`;
}

/** The column of the character that covers `col`. */
export function cellStart(row: Row, col: number): number {
  return col > 0 && row.width(col - 1) === 2 ? col - 1 : col;
}

/**
 * A cell's text, provided that printing it gives that cell again. With autowrap off, xterm can add
 * a mark to the wrong cell at the margin; printing the result would shift every later row.
 */
export function printable(graphemes: Graphemes, row: Row, col: number, cols: number): string {
  const text = row.text(col);
  let state = 0;
  let whole = true;
  for (const char of text) {
    const first = state === 0;
    state = graphemes.next(state, char.codePointAt(0) ?? 0);
    whole &&= first || graphemes.joined(state);
  }
  const width = Math.min(row.width(col), cols - col);
  if (whole && graphemes.width(state) === width) return text;
  return width === 2 ? WIDE_SPACE : ' ';
}

export function stateAfter(graphemes: Graphemes, text: string): number {
  let state = 0;
  for (const char of text) state = graphemes.next(state, char.codePointAt(0) ?? 0);
  return state;
}

function joins(graphemes: Graphemes, state: number, text: string): boolean {
  return graphemes.joined(graphemes.next(state, text.codePointAt(0) ?? 0));
}

export function withPen(pen: Pen, text: string): string {
  return switchPen(DEFAULT_PEN, pen) + text + switchPen(pen, DEFAULT_PEN);
}
