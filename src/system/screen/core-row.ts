// One row of xterm's buffer, read through its private API.
import type { Link } from '@shared/terminal/hooks';
import { HAS_EXTENDED } from './pen';
import type { Pen, Row } from './state';

export interface Extended {
  _ext: number;
  urlId: Link | 0;
}

export interface CoreLine {
  /** Three words a cell: content, foreground, background. */
  _data: Uint32Array;
  isWrapped: boolean;
  getTrimmedLength(): number;
  getString(col: number): string;
  getWidth(col: number): number;
  getExtended(col: number): Extended;
}

/** The content word of an erased cell, to which a narrow character adds its code point. */
const NARROW = 1 << 22;

/** Where a run of text is gathered, so that reading one leaves no garbage but the text. */
const RUN = Buffer.alloc(1024);

/** Reads the cells' words directly: through the public API a long scrollback takes many times longer. */
export class CoreRow implements Row {
  readonly wrapped: boolean;
  private readonly words: Uint32Array;

  constructor(
    private readonly line: CoreLine,
    private readonly cols: number,
  ) {
    this.wrapped = line.isWrapped;
    this.words = line._data;
  }

  end(): number {
    const { words } = this;
    let at = this.cols * 3;
    while (at > 0 && words[at - 3] === NARROW && words[at - 2] === 0 && words[at - 1] === 0) at -= 3;
    return at / 3;
  }

  text(col: number): string {
    return this.line.getString(col);
  }

  width(col: number): number {
    return this.line.getWidth(col);
  }

  pen(col: number): Pen {
    const { _ext, urlId } = this.line.getExtended(col);
    const link = urlId || undefined;
    return { fg: this.words[col * 3 + 1] ?? 0, bg: this.words[col * 3 + 2] ?? 0, underline: _ext, link };
  }

  hasPen(col: number, pen: Pen): boolean {
    if (this.words[col * 3 + 1] !== pen.fg || this.words[col * 3 + 2] !== pen.bg) return false;
    if (!(pen.bg & HAS_EXTENDED)) return true;
    const own = this.pen(col);
    return own.underline === pen.underline && own.link === pen.link;
  }

  asciiRun(col: number, pen: Pen): string {
    let length = 0;
    for (let at = col; at < this.cols && length < RUN.length && this.hasPen(at, pen); at++) {
      const code = (this.words[at * 3] ?? 0) - NARROW;
      if (code < 0x20 || code > 0x7e) break;
      RUN[length++] = code;
    }
    return RUN.toString('latin1', 0, length);
  }
}
