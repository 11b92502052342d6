// Copy mode: a cursor that vi's keys move through a terminal's scrollback, and what it selects.
import { compare, type Grid, type Place } from './grid';
import { paragraph, search, toCharacter, type Way, word, wordAt } from './motions';

export type Selecting = 'characters' | 'lines' | 'block';

/** What a key asks of whoever shows the mode. */
export type Request = 'copy' | 'send' | 'leave' | 'ask';

const SELECTING: Partial<Record<string, Selecting>> = {
  v: 'characters',
  ' ': 'characters',
  V: 'lines',
  'Ctrl+v': 'block',
};
const SAME_AS: Partial<Record<string, string>> = {
  ArrowLeft: 'h',
  Backspace: 'h',
  ArrowDown: 'j',
  ArrowUp: 'k',
  ArrowRight: 'l',
  Home: '0',
  End: '$',
  PageUp: 'Ctrl+b',
  PageDown: 'Ctrl+f',
  Enter: 'y',
  'Ctrl+c': 'q',
  'Ctrl+[': 'Escape',
};
/** More rows than any scrollback has. */
const MOST_TIMES = 999_999;

export class CopyMode {
  cursor: Place;
  selection: { anchor: Place; by: Selecting } | undefined;
  /** The last search. `way` is that of the one being typed, too. */
  sought = { text: '', way: -1 as Way, missed: false };
  #count = 0;
  /** A key that needs one more, such as `f`. */
  #awaiting = '';
  #lastFind: [char: string, way: Way, short: boolean] | undefined;
  /** The column that moves up and down return to, past shorter rows. */
  #column: number;

  /** `top` is the first of the `rows` rows that show. */
  constructor(
    readonly grid: Grid,
    private readonly rows: number,
    public top: number,
    at: Place,
  ) {
    this.cursor = grid.settle(at);
    this.#column = this.cursor.x;
  }

  /** The selected columns of a row. `to` is exclusive. */
  spanIn(y: number): { from: number; to: number } | undefined {
    const { grid } = this;
    const [start, end] = this.#ends;
    if (!this.selection || y < start.y || y > end.y) return undefined;
    const after = (place: Place): number => place.x + grid.width(place);
    if (this.selection.by === 'block')
      return {
        from: Math.min(start.x, end.x),
        to: this.#column === Infinity ? grid.cols : Math.max(after(start), after(end)),
      };
    return {
      from: y === start.y ? start.x : 0,
      to: y === end.y ? Math.min(grid.cols, after(end)) : grid.cols,
    };
  }

  /** What is selected or, with no selection, the cursor's line. */
  get text(): string {
    const { grid, selection } = this;
    const [start, end] = this.#ends;
    let text = '';
    for (let y = start.y; y <= end.y; y++) {
      const { from = 0, to = grid.cols } = this.spanIn(y) ?? {};
      const part = from === 0 && to === grid.cols ? grid.text(y) : grid.cells(y).slice(from, to).join('');
      const goesOn = grid.wraps(y) && selection?.by !== 'block';
      text += y === end.y || goesOn ? part : `${part.trimEnd()}\n`;
    }
    return text;
  }

  /** `key` is a character, a key's name, or either after `Ctrl+`. */
  press(key: string): Request | undefined {
    const [awaited, name] = [this.#awaiting, SAME_AS[key] ?? key];
    this.#awaiting = '';
    this.sought.missed = false;
    if (!awaited && /^\d$/.test(key) && (key !== '0' || this.#count > 0))
      return void (this.#count = Math.min(MOST_TIMES, 10 * this.#count + Number(key)));
    if (!awaited && /^[fFtTg]$/.test(key)) return void (this.#awaiting = key);
    const count = this.#count;
    this.#count = 0;
    if (awaited === 'g' && key === 'g') return this.#goTo({ x: 0, y: Math.max(0, count - 1) });
    if (/[fFtT]/.test(awaited)) {
      this.#lastFind = [key, /[ft]/.test(awaited) ? 1 : -1, /t/i.test(awaited)];
      return this.#move(';', count);
    }
    if (name === 'y' || name === 's') return name === 'y' ? 'copy' : 'send';
    if (name === 'q' || (name === 'Escape' && !this.selection)) return 'leave';
    if (name === '/' || name === '?') {
      this.sought.way = name === '/' ? 1 : -1;
      return 'ask';
    }
    const [by, { selection }] = [SELECTING[name], this];
    if (name === 'Escape' || (by && by === selection?.by)) this.selection = undefined;
    else if (by) this.selection = { anchor: selection?.anchor ?? this.cursor, by };
    else if (name === 'o' && selection) {
      this.selection = { ...selection, anchor: this.cursor };
      this.#goTo(selection.anchor);
    } else this.#move(name, count);
    return undefined;
  }

  /** The wheel may have moved the view, and the cursor then follows it. */
  scrolledTo(top: number): void {
    this.top = top;
    const y = Math.max(top, Math.min(this.cursor.y, top + this.rows - 1));
    if (y !== this.cursor.y) this.#goTo({ x: this.#column, y }, this.#column);
  }

  /** With no text, the last search is made again. */
  find(text: string): void {
    this.sought.text = text || this.sought.text;
    this.#move('n', 0);
  }

  get #ends(): [Place, Place] {
    const { anchor = this.cursor, by = 'lines' } = this.selection ?? {};
    const [start, end] = compare(anchor, this.cursor) < 0 ? [anchor, this.cursor] : [this.cursor, anchor];
    if (by !== 'lines') return [start, end];
    return [
      { x: 0, y: this.grid.lineAround(start.y)[0] },
      { x: this.grid.cols - 1, y: this.grid.lineAround(end.y)[1] },
    ];
  }

  #move(key: string, count: number): undefined {
    const { grid, rows, top, cursor } = this;
    const [times, half] = [count || 1, Math.max(1, rows >> 1)];
    const scrolled = {
      'Ctrl+u': -half,
      'Ctrl+d': half,
      'Ctrl+b': -rows,
      'Ctrl+f': rows,
      'Ctrl+y': -1,
      'Ctrl+e': 1,
    }[key];
    if (scrolled) this.top = Math.max(0, Math.min(grid.lastRow + 1 - rows, top + times * scrolled));
    const row = scrolled
      ? cursor.y + times * scrolled
      : {
          j: cursor.y + times,
          k: cursor.y - times,
          H: top,
          M: top + half,
          L: top + rows - 1,
          G: count ? count - 1 : Infinity,
        }[key];
    if (row !== undefined) return this.#goTo({ x: this.#column, y: row }, this.#column);
    if (key === '$') return this.#goTo({ x: Infinity, y: grid.lineAround(cursor.y)[1] }, Infinity);
    if (key === '*' || key === '#')
      this.sought = { text: wordAt(grid, cursor), way: key === '*' ? 1 : -1, missed: false };
    let place = cursor;
    for (let time = 0; time < times; time++) {
      const next = this.#once(key, place);
      if (!next || compare(next, place) === 0) break;
      place = next;
      if (compare(place, cursor) === 0) break;
    }
    return place === cursor ? undefined : this.#goTo(place);
  }

  #once(key: string, from: Place): Place | undefined {
    const { grid, sought } = this;
    if (/^[wWbBeE]$/.test(key))
      return word(grid, from, /b/i.test(key) ? -1 : 1, /e/i.test(key) ? 1 : -1, key < 'a');
    if (key === 'h' || key === 'l')
      return grid.settle({ ...from, x: from.x + (key === 'h' ? -1 : grid.width(from)) });
    if (key === '{' || key === '}') return grid.settle(paragraph(grid, from, key === '{' ? -1 : 1));
    if (key === '0' || key === '^') {
      const [y] = grid.lineAround(from.y);
      return { x: key === '0' ? 0 : grid.cells(y).findIndex((cell) => cell !== ' '), y };
    }
    if ((key === ';' || key === ',') && this.#lastFind) {
      const [char, way, short] = this.#lastFind;
      return toCharacter(grid, from, char, key === ';' ? way : (-way as Way), short);
    }
    if (!/^[nN*#]$/.test(key) || sought.text === '') return undefined;
    const found = search(grid, from, sought.text, key === 'N' ? (-sought.way as Way) : sought.way);
    sought.missed = !found;
    return found;
  }

  #goTo(place: Place, column?: number): undefined {
    this.cursor = this.grid.settle(place);
    this.#column = column ?? this.cursor.x;
    this.top = Math.min(this.cursor.y, Math.max(this.top, this.cursor.y + 1 - this.rows));
    return undefined;
  }
}
