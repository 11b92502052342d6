// A line as the program printed it, joined from the rows that it wrapped over, with the way back to their cells.
import type { IBuffer, IBufferRange } from '@xterm/xterm';

/** Looked at on each side of a row: more than a path takes, and a bound on a line that fills the scrollback. */
const REACH_CELLS = 600;

export interface WrappedLine {
  text: string;
  /** The cells of `text.slice(start, end)`, counted from 1 as xterm's links are. */
  rangeOf(start: number, end: number): IBufferRange;
}

export function wrappedLine(buffer: IBuffer, cols: number, row: number): WrappedLine {
  const reach = Math.ceil(REACH_CELLS / cols);
  let first = row;
  while (first > row - reach && buffer.getLine(first)?.isWrapped) first--;
  let last = row;
  while (last < row + reach && buffer.getLine(last + 1)?.isWrapped) last++;

  let text = '';
  /** One for each code unit of the text. */
  const cells: { x: number; y: number; width: number }[] = [];
  for (let y = first; y <= last; y++) {
    const line = buffer.getLine(y);
    for (let x = 0; x < cols; x++) {
      const cell = line?.getCell(x);
      const width = cell?.getWidth() ?? 0;
      // A wide character that does not fit leaves the row's last cell empty.
      const chars = cell?.getChars() || (width === 0 || x === cols - 1 ? '' : ' ');
      text += chars;
      while (cells.length < text.length) cells.push({ x, y, width });
    }
  }
  const nowhere = { x: 0, y: row, width: 1 };
  return {
    text: text.trimEnd(),
    rangeOf(start, end) {
      const from = cells[start] ?? nowhere;
      const to = cells[end - 1] ?? nowhere;
      return { start: { x: from.x + 1, y: from.y + 1 }, end: { x: to.x + to.width, y: to.y + 1 } };
    },
  };
}
