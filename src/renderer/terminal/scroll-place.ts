// Where a person has scrolled to, in a form that outlasts a repaint, which may also bring lines that the view lacked.
import type { Terminal } from '@xterm/xterm';
import { range } from 'es-toolkit';
import { REFLOWED_ROWS } from '@shared/terminal/emulation';

/** Enough to tell one place from another that has the same first row. */
const ROWS_COMPARED = 5;

export interface Place {
  /** Rows above the end. */
  back: number;
  /** The first rows that show. */
  rows: string[];
}

type Scrolled = Pick<Terminal, 'buffer' | 'scrollLines'>;

const textAt = ({ buffer }: Scrolled, row: number): string =>
  buffer.active.getLine(row)?.translateToString(true) ?? '';

export function placeIn(terminal: Scrolled): Place {
  const { baseY, viewportY } = terminal.buffer.active;
  const back = baseY - viewportY;
  // Rows of the screen itself may be redrawn.
  return { back, rows: range(Math.min(back, ROWS_COMPARED)).map((row) => textAt(terminal, viewportY + row)) };
}

/** From the end, scrolls to the same rows or, if they have gone or been reflowed, by the same distance. */
export function returnTo(terminal: Scrolled, { back, rows }: Place): void {
  if (back === 0) return;
  const { baseY } = terminal.buffer.active;
  const found = range(back, Math.min(baseY, back + REFLOWED_ROWS) + 1).find((distance) =>
    rows.every((text, row) => textAt(terminal, baseY - distance + row) === text),
  );
  terminal.scrollLines(-(found ?? back));
}
