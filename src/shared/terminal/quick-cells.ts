// Quicker ways for xterm to do what nearly all output asks of it: print narrow characters that fit on their row, and
// erase cells. xterm makes several calls for each cell, and these write the cells' words in one loop. Whatever is not
// so plain is left to xterm.
import type { HookableTerminal } from './hooks';

type Pen = Record<'fg' | 'bg', number>;
type Cell = Pen & { content: number };

interface CoreLine {
  /** Three words a cell: content, foreground, background. */
  _data: Uint32Array;
  _cacheValid: boolean;
  length: number;
  getWidth(col: number): number;
  replaceCells: (this: CoreLine, start: number, end: number, fill: Cell, respectProtect?: boolean) => void;
}

interface Core {
  _bufferService: { cols: number };
  _charsetService: { charset: object | undefined };
  coreService: { modes: { insertMode: boolean } };
  optionsService: { rawOptions: { screenReaderMode: boolean } };
  unicodeService: { charProperties(codePoint: number, preceding: number): number };
  _inputHandler: {
    _activeBuffer: Record<'x' | 'y' | 'ybase', number> & {
      lines: { get(row: number): CoreLine | undefined };
    };
    _curAttrData: Pen;
    _dirtyRowTracker: { markDirty(row: number): void };
    _parser: {
      precedingJoinState: number;
      setPrintHandler(print: (data: Uint32Array, start: number, end: number) => void): void;
    };
    print(data: Uint32Array, start: number, end: number): void;
  };
}

/** In a content word: the cell is one column wide, or its text is kept elsewhere. */
const [NARROW, COMBINED] = [1 << 22, 1 << 21];
/** In a background word: an underline or a link is kept elsewhere. */
const HAS_EXTENDED = 0x10000000;
/** A character's properties are its kind, its width, and whether it joins the one before. This is ASCII's. */
const ALONE_AND_NARROW = 0b010;
const WIDTH_AND_JOINING = 0b111;
const [DEL, SOFT_HYPHEN] = [0x7f, 0xad];

export function quickenCells(terminal: HookableTerminal): void {
  const core = (terminal as HookableTerminal & { _core: Core })._core;
  const input = core._inputHandler;
  input._parser.setPrintHandler((data, start, end) => {
    if (!printNarrow(core, data, start, end)) input.print(data, start, end);
  });
  quickenErasing(Object.getPrototypeOf(input._activeBuffer.lines.get(0)) as CoreLine);
}

/** False if xterm must print the text, which then writes the same over any cells that were written here. */
function printNarrow(core: Core, data: Uint32Array, start: number, end: number): boolean {
  const input = core._inputHandler;
  const buffer = input._activeBuffer;
  const { fg, bg } = input._curAttrData;
  const { cols } = core._bufferService;
  const after = buffer.x + end - start;
  if (after > cols || bg & HAS_EXTENDED || core._charsetService.charset) return false;
  if (core.coreService.modes.insertMode || core.optionsService.rawOptions.screenReaderMode) return false;
  const line = buffer.lines.get(buffer.ybase + buffer.y);
  // Half of a wide character would be left at either end.
  if (!line || (buffer.x > 0 && line.getWidth(buffer.x - 1) === 2)) return false;
  if (after < cols && line.getWidth(after) === 0) return false;

  const words = line._data;
  let state = input._parser.precedingJoinState;
  let from = start;
  let to = buffer.x * 3;
  // ASCII has a loop of its own, which with no call in it compiles to a few instructions a cell.
  if (state <= WIDTH_AND_JOINING) {
    for (; from < end; from++) {
      const code = data[from] ?? 0;
      if (code >= DEL) break;
      words[to++] = code | NARROW;
      words[to++] = fg;
      words[to++] = bg;
    }
    if (from > start) state = ALONE_AND_NARROW;
  }
  /** A character that left the state as it was, so that more of it will too, as in the border of a box. */
  let repeatable = -1;
  for (; from < end; from++) {
    const code = data[from] ?? 0;
    if (code !== repeatable) {
      const next = core.unicodeService.charProperties(code, state);
      if ((next & WIDTH_AND_JOINING) !== ALONE_AND_NARROW || code === SOFT_HYPHEN) return false;
      repeatable = next === state ? code : -1;
      state = next;
    }
    words[to++] = code | NARROW;
    words[to++] = fg;
    words[to++] = bg;
  }
  line._cacheValid = false;
  buffer.x = after;
  input._parser.precedingJoinState = state;
  input._dirtyRowTracker.markDirty(buffer.y);
  return true;
}

const quickened = new WeakSet<object>();

function quickenErasing(lines: CoreLine): void {
  if (quickened.has(lines)) return;
  quickened.add(lines);
  const { replaceCells } = lines;
  lines.replaceCells = function (start, end, fill, respectProtect): void {
    const { content, fg, bg } = fill;
    const halves =
      (start > 0 && this.getWidth(start - 1) === 2) || (end < this.length && this.getWidth(end - 1) === 2);
    if (respectProtect || halves || content & COMBINED || bg & HAS_EXTENDED)
      return replaceCells.call(this, start, end, fill, respectProtect);
    const words = this._data;
    for (let at = start * 3, last = Math.min(end, this.length) * 3; at < last; at += 3) {
      words[at] = content;
      words[at + 1] = fg;
      words[at + 2] = bg;
    }
    this._cacheValid = false;
  };
}
