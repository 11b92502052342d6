/** A terminal's state as the snapshot writer sees it. `internals.ts` reads it out of xterm. */
import type { Size } from '@shared/size';
import type { Link } from '@shared/terminal/hooks';

/** Attributes, packed as xterm packs them; `pen.ts` knows the bits. */
export interface Pen {
  fg: number;
  bg: number;
  /** The underline's style and colour. */
  underline: number;
  link: Link | undefined;
}

export interface Row {
  /** Whether it continues the row above. */
  readonly wrapped: boolean;
  /** The column after the last cell that has text or attributes. */
  end(): number;
  /** Empty for an erased cell, and for the second half of a wide character. */
  text(col: number): string;
  width(col: number): number;
  pen(col: number): Pen;
  hasPen(col: number, pen: Pen): boolean;
  /** The longest run of single ASCII characters from `col` on that have this pen. */
  asciiRun(col: number, pen: Pen): string;
}

/** Maps ASCII characters to what they print as; undefined is ASCII itself. */
export type Charset = Readonly<Record<string, string | undefined>> | undefined;

/** What saving the cursor (DECSC) saves. */
export interface Cursor {
  /** From the top visible row. A saved cursor's can lie outside the screen. */
  row: number;
  /** Equals the width while a wrap is pending. */
  col: number;
  pen: Pen;
  /** G0 to G3, up to the last one that was ever chosen. */
  charsets: readonly Charset[];
  shift: number;
  origin: boolean;
  autowrap: boolean;
}

export interface BufferState {
  /** How many rows of scrollback there are. */
  history: number;
  /** Counts from the top visible row; scrollback is negative. */
  row(index: number): Row;
  margins: { top: number; bottom: number };
  tabStops: number[];
  /** Undefined until a program saves the cursor. */
  saved: Cursor | undefined;
  /** The kitty keyboard flags that switching to this buffer brings back, and its stack of them. */
  kitty: { flags: number; stack: readonly number[] };
}

export interface Modes {
  insert: boolean;
  newline: boolean;
  cursorHidden: boolean;
  /** As DECSCUSR numbers it; 0 is the view's own. */
  cursorStyle: number;
  /** The DEC modes that are on, of those that start off and have no effect on painting. */
  dec: number[];
  kittyFlags: number;
}

/** xterm's rule for building cells from code points, as a state that each code point advances. */
export interface Graphemes {
  /** 0 is the state after any control character or sequence. */
  next(state: number, codePoint: number): number;
  /** Whether the code point that led to this state joined the cell before it. */
  joined(state: number): boolean;
  width(state: number): number;
}

export type OpenSequence = 'escape' | 'intermediate' | 'csi' | 'sos' | 'osc' | 'bad-dcs' | 'dcs' | 'apc';

export interface TerminalState {
  size: Size;
  normal: BufferState;
  alternate: BufferState;
  onAlternate: boolean;
  cursor: Cursor;
  modes: Modes;
  title: string;
  titleStack: readonly string[];
  graphemes: Graphemes;
  /** Whether text came last, so that a combining mark or REP would build on the cell before the cursor. */
  afterText: boolean;
  /** The kind of sequence that the parser is in the middle of. */
  open: OpenSequence | undefined;
}
