// A terminal's buffer as cells to move among.
import type { IBuffer } from '@xterm/xterm';

export interface Place {
  x: number;
  y: number;
}

export const compare = (a: Place, b: Place): number => a.y - b.y || a.x - b.x;

export class Grid {
  /** The rows that were last asked for, since a motion goes along one many times. */
  readonly #known = new Map<number, string[]>();

  constructor(
    private readonly buffer: IBuffer,
    readonly cols: number,
  ) {}

  /** The last row with text, or the cursor's. */
  get lastRow(): number {
    const { baseY, cursorY, length } = this.buffer;
    let y = length - 1;
    while (y > baseY + cursorY && this.text(y) === '') y--;
    return y;
  }

  /** Whether the row goes on in the next. */
  wraps(y: number): boolean {
    return this.buffer.getLine(y + 1)?.isWrapped ?? false;
  }

  text(y: number): string {
    const text = this.buffer.getLine(y)?.translateToString(true) ?? '';
    return this.wraps(y) ? text : text.trimEnd();
  }

  /** Each column's text, up to the row's last. The second half of a wide character has none. */
  cells(y: number): string[] {
    const known = this.#known.get(y);
    if (known) return known;
    const [line, wanted, cells] = [this.buffer.getLine(y), this.text(y).length, [] as string[]];
    for (let [x, length] = [0, 0]; length < wanted && x < this.cols; x++) {
      const cell = line?.getCell(x);
      cells.push(cell?.getWidth() === 0 ? '' : cell?.getChars() || ' ');
      length += cells[x]?.length ?? 0;
    }
    if (this.#known.size > 2 * this.cols) this.#known.clear();
    this.#known.set(y, cells);
    return cells;
  }

  width({ x, y }: Place): number {
    return this.buffer.getLine(y)?.getCell(x)?.getWidth() || 1;
  }

  /** The column after this many characters of a row, from a place. */
  past({ x, y }: Place, length: number): number {
    const cells = this.cells(y);
    let [col, left] = [x, length];
    while (col < cells.length && (left > 0 || cells[col] === '')) left -= cells[col++]?.length ?? 0;
    return col;
  }

  /** The nearest place that has a character, or the start of an empty row. */
  settle({ x, y }: Place): Place {
    const row = Math.max(0, Math.min(y, this.lastRow));
    const cells = this.cells(row);
    const col = Math.max(0, Math.min(x, cells.length - 1));
    return { x: cells[col] === '' ? col - 1 : col, y: row };
  }

  /** The first and last rows of the line that a row is in. */
  lineAround(y: number): [first: number, last: number] {
    let [first, last] = [y, y];
    while (first > 0 && this.wraps(first - 1)) first--;
    while (this.wraps(last)) last++;
    return [first, last];
  }

  /** The place of a character in the text that starts at a row and goes on through its wraps. */
  placeOf(row: number, index: number): Place {
    let [y, left] = [row, index];
    while (this.wraps(y) && left >= this.text(y).length) left -= this.text(y++).length;
    const x = this.cells(y).findIndex((cell) => (left -= cell.length) < 0);
    return { x: x < 0 ? this.cells(y).length : x, y };
  }

  /** The places at which `sought` starts in a row. It ignores case unless it has a capital. */
  find(y: number, sought: string): Place[] {
    const own = this.text(y);
    let text = own;
    for (let next = y; this.wraps(next) && text.length < own.length + sought.length;)
      text += this.text(++next);
    if (text.length < sought.length) return [];
    const exact = sought !== sought.toLowerCase();
    const folded = exact ? text : text.replaceAll('İ', 'i').toLowerCase();
    const found: Place[] = [];
    for (
      let at = folded.indexOf(sought);
      sought && at >= 0 && at < own.length;
      at = folded.indexOf(sought, at + 1)
    )
      found.push(this.placeOf(y, at));
    return found;
  }
}
