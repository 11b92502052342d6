// The terminal that the command runs in: taking it over, drawing what changed, and leaving it as it was.
import { writeSync } from 'node:fs';
import { clamp } from 'es-toolkit';
import { MAX_CELLS, MIN_CELLS } from '@shared/limits';
import type { Size } from '@shared/size';
import { unless } from '@system/errors';
import type { Frame } from './frame';

const KEYPAD = 66;
/** The modes of a program that change what keys and clicks send. The rest are Tandem's own, or only affect painting. */
const MIRRORED = [1, KEYPAD, 9, 1000, 1002, 1003];
/** The alternate screen, marked pastes, focus reports, and clicks in the one form that has no limit. */
const OWN = [1049, 2004, 1004, 1006];

/** Not every terminal knows the keypad as a numbered mode. */
const setMode = (mode: number, on: boolean): string =>
  mode === KEYPAD ? `\x1b${on ? '=' : '>'}` : `\x1b[?${mode}${on ? 'h' : 'l'}`;

export class Outer {
  #shown: Frame = { rows: [], cursor: undefined, cursorStyle: 0, modes: [] };
  #taken = false;

  get size(): Size {
    const { rows, columns } = process.stdout;
    return {
      rows: clamp(rows || 24, MIN_CELLS + 1, MAX_CELLS),
      cols: clamp(columns || 80, MIN_CELLS, MAX_CELLS),
    };
  }

  take(): void {
    this.#taken = true;
    process.stdin.setRawMode(true);
    // With no wrapping, a character that the terminal finds wider than Tandem does cannot scroll the screen.
    this.write(`${OWN.map((mode) => setMode(mode, true)).join('')}\x1b[?7l\x1b[?25l\x1b[0m\x1b[2J`);
  }

  /** Safe to call twice, and while the process exits. */
  leave(): void {
    if (!this.#taken) return;
    this.#taken = false;
    const { modes, cursorStyle } = this.#shown;
    const off = [...MIRRORED.filter((mode) => modes.includes(mode)), ...OWN.toReversed()];
    const text = `\x1b[0m${cursorStyle ? '\x1b[0 q' : ''}\x1b[?7h\x1b[?25h${off.map((mode) => setMode(mode, false)).join('')}`;
    // After a hang-up there is no terminal to restore.
    unless(['EIO'], () => {
      writeSync(process.stdout.fd, text);
      process.stdin.setRawMode(false);
    });
  }

  /** What a terminal shows after a resize is its own affair. */
  forgetRows(): void {
    this.#shown = { ...this.#shown, rows: [] };
  }

  write(text: string): void {
    if (this.#taken && text) process.stdout.write(text);
  }

  draw(frame: Frame): void {
    const last = this.#shown;
    const changed = MIRRORED.filter((mode) => frame.modes.includes(mode) !== last.modes.includes(mode));
    const rows = frame.rows.flatMap((row, index) =>
      row === last.rows[index] ? [] : `\x1b[${index + 1}H${row}`,
    );
    const { cursor } = frame;
    const hidden = !last.cursor || rows.length > 1;
    const moved = rows.length > 0 || cursor?.row !== last.cursor?.row || cursor?.col !== last.cursor?.col;
    this.#shown = frame;
    this.write(
      [
        // Turning one kind of mouse tracking off ends every kind, so that comes first.
        ...[false, true].flatMap((on) =>
          changed.filter((mode) => frame.modes.includes(mode) === on).map((mode) => setMode(mode, on)),
        ),
        frame.cursorStyle === last.cursorStyle ? '' : `\x1b[${frame.cursorStyle} q`,
        last.cursor && (hidden || !cursor) ? '\x1b[?25l' : '',
        ...rows,
        cursor && moved ? `\x1b[${cursor.row + 1};${cursor.col + 1}H${hidden ? '\x1b[?25h' : ''}` : '',
      ].join(''),
    );
  }
}
