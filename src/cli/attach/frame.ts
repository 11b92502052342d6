// What the outer terminal is to show. It is painted from an emulator's cells, so nothing that a program printed reaches
// that terminal as it is: no query for it to answer, and no mode that Tandem could not take back.
import type { Terminal } from '@xterm/headless';
import { pictureIn } from '@shared/pictures';
import type { Size } from '@shared/size';
import { createTerminal } from '@system/screen/headless';
import { parseNow, readState } from '@system/screen/internals';
import { DEFAULT_PEN, switchPen, unprotected } from '@system/screen/pen';
import type { Row } from '@system/screen/state';

export interface Frame {
  /** The text that paints each row, from its first column. */
  rows: string[];
  cursor: { row: number; col: number } | undefined;
  /** As DECSCUSR numbers it. */
  cursorStyle: number;
  /** The DEC modes that the program has turned on. */
  modes: readonly number[];
}

function paintRow(row: Row, cols: number): string {
  const end = Math.min(row.end(), cols);
  let [out, pen] = ['', DEFAULT_PEN];
  for (let col = 0; col < end;) {
    const [text, width, next] = [row.text(col) || ' ', row.width(col) || 1, unprotected(row.pen(col))];
    if (pictureIn(next.link)) next.link = undefined;
    out += switchPen(pen, next) + (col + width > cols ? ' ' : text);
    pen = next;
    col += width;
    // Terminals disagree about the widths of some characters.
    if (text > '~' && col < end) out += `\x1b[${col + 1}G`;
  }
  // At the margin, erasing would take the last character with it.
  return out + switchPen(pen, DEFAULT_PEN) + (end < cols ? '\x1b[K' : '');
}

/** `back` rows above the end. With `earlier`, only the cursor's row has changed since that frame. */
export function frameOf(terminal: Terminal, room: Size, back = 0, earlier?: Frame): Frame {
  const { onAlternate, alternate, normal, cursor, modes, size } = readState(terminal);
  const buffer = onAlternate ? alternate : normal;
  // Another view may have made the pane taller than there is room for.
  const top = Math.max(0, cursor.row + 1 - room.rows) - Math.min(back, buffer.history);
  const rows = Array.from({ length: room.rows }, (_, index) => {
    const known = top + index === cursor.row ? undefined : earlier?.rows[index];
    return known ?? (top + index < size.rows ? paintRow(buffer.row(top + index), room.cols) : '\x1b[K');
  });
  const place = { row: cursor.row - top, col: Math.min(cursor.col, size.cols - 1) };
  const shows = !modes.cursorHidden && place.row < room.rows && place.col < room.cols;
  return { rows, cursor: shows ? place : undefined, cursorStyle: modes.cursorStyle, modes: modes.dec };
}

/** More than anyone scrolls back through in a text. */
const TEXT_ROWS = 5000;

/** Lays out Tandem's own lines, with the cursor after the last. `back` is cut to what there is. */
export function textFrame(lines: readonly string[], room: Size, back = 0): Frame & { back: number } {
  const terminal = createTerminal(room, TEXT_ROWS);
  parseNow(terminal, lines.join('\n').replaceAll('\n', '\r\n'));
  const frame = { ...frameOf(terminal, room, back), back: Math.min(back, terminal.buffer.normal.baseY) };
  terminal.dispose();
  return frame;
}
