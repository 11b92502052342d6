import type { Graphemes, Row } from '@system/screen/state';
/**
 * The oldest part of a scrollback, kept as painted text that has no width. It takes a tenth of the memory of xterm's
 * cells, a resize does not touch it, and a snapshot only has to copy it.
 */
import { type Flow, flowRow, flowText, joinFlows, wrapFlow } from './flow';
import { forceWrap } from './paint';

/** A line, or a part of a very long one. */
export interface ArchivedLine {
  flow: Flow;
  /** Of `flow` and a line end, in UTF-8. */
  bytes: number;
  /** It continues the one before. */
  wrapped: boolean;
  /** Where it starts, as the archive was last laid out. Undefined once it has been dropped. */
  row: number | undefined;
}

/** A longer line is kept, and counted, as several, so that output with no line ends is bounded too. */
const LINE_COLUMNS = 256;
const LINE_END = '\r\n';
/** A snapshot is encoded in pieces of this size. One string of megabytes takes twice as long to build and copy. */
const PIECE_CHARS = 32_768;

export class Archive {
  #lines: ArchivedLine[] = [];
  /** The columns that were left over in the last row that was added. */
  #spare = Infinity;
  /** A line that once fitted on one row counts as one, however long. */
  #lineColumns = LINE_COLUMNS;
  #layout: { cols: number; rows: number } | undefined;

  get length(): number {
    return this.#lines.length;
  }

  noteWidth(cols: number): void {
    this.#lineColumns = Math.max(this.#lineColumns, cols);
  }

  /** Whether this row goes on with the last line. A row can keep its flag after the one above it was redrawn shorter. */
  isContinuedBy(row: Row): boolean {
    return row.wrapped && this.#lines.length > 0 && this.#spare < row.width(0);
  }

  /** Gives the line that the row has become, or become part of. */
  add(graphemes: Graphemes, row: Row, cols: number): ArchivedLine {
    const flow = flowRow(graphemes, row, cols);
    const wrapped = this.isContinuedBy(row);
    const last = this.#lines.at(-1);
    this.#spare = cols - flow.columns;
    this.#layout = undefined;
    if (last && wrapped && last.flow.columns < this.#lineColumns) {
      last.flow = joinFlows(last.flow, flow);
      last.bytes = bytesOf(last.flow);
      return last;
    }
    const line = { flow, bytes: bytesOf(flow), wrapped, row: 0 };
    this.#lines.push(line);
    return line;
  }

  dropOldest(count: number): void {
    if (count <= 0) return;
    for (const line of this.#lines.splice(0, count)) line.row = undefined;
    this.#layout = undefined;
  }

  /** How many rows there are from the start of a line to the end of the archive. */
  rowsFrom(line: ArchivedLine, cols: number): number | undefined {
    if (line.row === undefined) return undefined;
    return this.#rowCount(cols) - line.row;
  }

  /** The line that has the row this far above the end of the archive. */
  lineAt(above: number, cols: number): ArchivedLine | undefined {
    const wanted = this.#rowCount(cols) - above;
    // Every line takes a row or more, so that line is at this index or before it.
    let index = Math.min(wanted, this.#lines.length - 1);
    while (index >= 0 && (this.#lines[index]?.row ?? 0) > wanted) index--;
    return this.#lines[index];
  }

  /** The text of its last `count` rows. */
  text(count: number, cols: number): string[] {
    if (count <= 0) return [];
    const firstRow = this.#rowCount(cols) - count;
    const first = this.#lines.findLastIndex(({ row = 0, wrapped }) => row <= firstRow && !wrapped);
    const rows: string[] = [];
    let col = 0;
    for (const { flow, wrapped } of this.#lines.slice(Math.max(0, first))) {
      const text = flowText(flow);
      let [start, begun] = [0, wrapped ? (rows.pop() ?? '') : ''];
      col = wrapFlow(flow, wrapped ? col : 0, cols, (offset) => {
        rows.push(begun + text.slice(start, offset));
        [start, begun] = [offset, ''];
      });
      rows.push(begun + text.slice(start));
    }
    return rows.slice(-count).map((row) => row.trimEnd());
  }

  /** Prints as many of the newest lines as fit in `maxBytes`, and moves to where `next`, the row below them, goes. */
  paint(next: Row, cols: number, maxBytes: number): Buffer[] {
    let first = this.#lines.length;
    let room = maxBytes - Buffer.byteLength(forceWrap(cols, false));
    while (first > 0 && (room -= this.#lines[first - 1]?.bytes ?? 0) >= 0) first--;
    const lines = this.#lines.slice(first);
    const continued = lines.length > 0 && this.isContinuedBy(next);
    const pieces: Buffer[] = [];
    let piece = '';
    lines.forEach(({ flow }, index) => {
      piece +=
        (lines[index + 1]?.wrapped ?? continued) ? flow.painted : flow.painted + flow.ending + LINE_END;
      if (piece.length < PIECE_CHARS && index < lines.length - 1) return;
      pieces.push(Buffer.from(piece));
      piece = '';
    });
    if (continued) {
      const lastLine = lines.slice(
        Math.max(
          0,
          lines.findLastIndex(({ wrapped }) => !wrapped),
        ),
      );
      const end = lastLine.reduce((col, { flow }) => wrapFlow(flow, col, cols, () => undefined), 0);
      pieces.push(Buffer.from(forceWrap(cols, end === cols)));
    }
    return pieces;
  }

  /** Also brings each line's `row` up to date. */
  #rowCount(cols: number): number {
    if (this.#layout?.cols === cols) return this.#layout.rows;
    let [rows, col] = [0, 0];
    const wrap = (): number => rows++;
    for (const line of this.#lines) {
      if (!line.wrapped || rows === 0) [rows, col] = [rows + 1, 0];
      line.row = col === cols ? rows : rows - 1;
      col = wrapFlow(line.flow, col, cols, wrap);
    }
    this.#layout = { cols, rows };
    return rows;
  }
}

function bytesOf({ painted, ending }: Flow): number {
  return Buffer.byteLength(painted) + Buffer.byteLength(ending) + LINE_END.length;
}
