// Lays out a sheet: a line for each row that holds anything, with its number and then a tab before each column.
import { type Output, TEXT_BYTES } from './output.ts';

/** As many as Excel and LibreOffice have. */
const COLUMNS = 16_384;

/** Spreadsheets show 15 digits. Beyond them is the noise of binary fractions. */
export function plainNumber(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
}

export class Grid {
  #line = '';
  #columns = 0;

  constructor(private readonly output: Output) {}

  /** `column` counts from 0. */
  cell(column: number, text: string, repeats = 1): void {
    if (!text) return;
    const flat = text.replace(/[\t\r\n]+/g, ' ');
    const end = Math.min(column + repeats, COLUMNS);
    for (let at = column; at < end && this.#line.length <= TEXT_BYTES; at++) {
      this.#line += '\t'.repeat(Math.max(1, at + 1 - this.#columns)) + flat;
      this.#columns = at + 1;
    }
  }

  endRow(number: number, { repeats = 1, hidden = false } = {}): void {
    for (let i = 0; this.#line && i < repeats && !this.output.full; i++) {
      this.output.write(`[${number + i}${hidden ? ', hidden' : ''}]${this.#line}\n`);
    }
    this.#line = '';
    this.#columns = 0;
  }
}
