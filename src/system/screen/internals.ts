/**
 * With `core-row.ts` and `packed-rows.ts`, every use of xterm's private API outside the pages. The package is pinned to one exact
 * version, and the snapshot tests fail if an upgrade moves any of this.
 */
import type { IMarker, Terminal } from '@xterm/headless';
import { dropOldestRows, wrapScroll } from '@shared/terminal/hooks';
import { CoreRow, type Extended } from './core-row';
import { type CoreLines, isWrappedAt, packRows, peekRow, releaseDroppedRows } from './packed-rows';
import { savedPen } from './pen';
import type { BufferState, Charset, Graphemes, Modes, OpenSequence, Pen, Row, TerminalState } from './state';

type Colors = Pick<Pen, 'fg' | 'bg'>;

interface CoreBuffer extends Record<'x' | 'y' | 'ybase' | 'ydisp' | 'scrollTop' | 'scrollBottom', number> {
  lines: CoreLines;
  markers: IMarker[];
  tabs: Record<number, boolean | undefined>;
  savedX: number;
  savedY: number;
  savedCurAttrData: Colors;
  savedCharsets: Charset[];
  savedGlevel: number;
  savedOriginMode: boolean;
  savedWraparoundMode: boolean;
  addMarker(line: number): IMarker;
  setWrapped(line: number, wrapped: boolean): void;
}

/** `index` is 0 to 255, then foreground, background and cursor; a restore without one means 0 to 255. */
export type ColorRequest =
  | { type: typeof COLOR_REPORT; index: number }
  | { type: typeof COLOR_SET; index: number; color: [number, number, number] }
  | { type: typeof COLOR_RESTORE; index?: number };
export const COLOR_REPORT = 0;
export const COLOR_SET = 1;
const COLOR_RESTORE = 2;

interface Core {
  buffers: Record<'normal' | 'alt' | 'active', CoreBuffer>;
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: Record<keyof typeof DEC_MODES | 'origin' | 'wraparound', boolean> & {
      cursorStyle?: keyof typeof STEADY_CURSORS;
      cursorBlink?: boolean;
    };
    kittyKeyboard: Record<'flags' | 'mainFlags' | 'altFlags', number> &
      Record<'mainStack' | 'altStack', number[]>;
  };
  mouseStateService: Record<'activeProtocol' | 'activeEncoding', string>;
  unicodeService: { charProperties(codePoint: number, preceding: number): number };
  _charsetService: { charsets: Charset[]; glevel: number };
  _inputHandler: {
    parse(data: string | Uint8Array): void;
    onColor(listener: (requests: ColorRequest[]) => void): void;
    _curAttrData: Colors & { extended: Extended; clone(): Core['_inputHandler']['_curAttrData'] };
    _utf8Decoder: { interim: Uint8Array };
    _windowTitle: string;
    _windowTitleStack: string[];
    _parser: { currentState: number; precedingJoinState: number };
  };
}

const DEC_MODES = {
  applicationCursorKeys: 1,
  reverseWraparound: 45,
  applicationKeypad: 66,
  sendFocus: 1004,
  bracketedPasteMode: 2004,
  synchronizedOutput: 2026,
  colorSchemeUpdates: 2031,
};
const MOUSE_MODES: Record<string, number> = {
  X10: 9,
  VT200: 1000,
  DRAG: 1002,
  ANY: 1003,
  SGR: 1006,
  SGR_PIXELS: 1016,
};
/** One less blinks. A number that xterm has no shape for still decides the blinking. */
const STEADY_CURSORS = { block: 2, underline: 4, bar: 6, unknown: 8 };

/** By xterm's number for the parser's state. */
const OPEN_SEQUENCES = [
  [undefined, 'escape', 'intermediate', 'csi', 'csi', 'csi', 'csi', 'sos', 'osc'],
  ['dcs', 'dcs', 'bad-dcs', 'dcs', 'dcs', 'apc', 'apc', 'apc'],
].flat() as (OpenSequence | undefined)[];

function coreOf(terminal: Terminal): Core {
  return (terminal as Terminal & { _core: Core })._core;
}

/** Parses before it returns, where `write` would wait for a timer. */
export function parseNow(terminal: Terminal, data: string | Uint8Array): void {
  coreOf(terminal)._inputHandler.parse(data);
}

/** Whether text from here on only scrolls the whole screen: no margins, no link, and nothing half parsed. */
export function scrollsPlainly(terminal: Terminal): boolean {
  const { buffers, _inputHandler: input } = coreOf(terminal);
  const { scrollTop, scrollBottom } = buffers.active;
  const whole = input._parser.currentState === 0 && input._utf8Decoder.interim[0] === 0;
  return whole && scrollTop === 0 && scrollBottom === terminal.rows - 1 && !input._curAttrData.extended.urlId;
}

/** Whether ASCII that is printed now shows as itself, in the default pen, and moves no other cell. */
export function printsPlainly(terminal: Terminal): boolean {
  const { _inputHandler: input, _charsetService: sets, coreService } = coreOf(terminal);
  const { fg, bg } = input._curAttrData;
  return !(
    fg ||
    bg ||
    input._parser.currentState ||
    sets.charsets[sets.glevel] ||
    coreService.modes.insertMode
  );
}

export function keepingPen<T>(terminal: Terminal, work: () => T): T {
  const input = coreOf(terminal)._inputHandler;
  const pen = input._curAttrData.clone();
  try {
    return work();
  } finally {
    input._curAttrData = pen;
  }
}

export function onColorRequest(terminal: Terminal, listener: (request: ColorRequest) => void): void {
  coreOf(terminal)._inputHandler.onColor((requests) => requests.forEach(listener));
}

export function wantsColorSchemeReports(terminal: Terminal): boolean {
  return coreOf(terminal).coreService.decPrivateModes.colorSchemeUpdates;
}

/** Marks the normal buffer's cursor line, or that row, even while the alternate screen shows. */
export function markNormalBuffer(terminal: Terminal, row?: number): IMarker {
  const { normal } = coreOf(terminal).buffers;
  return normal.addMarker(Math.max(0, normal.ybase + (row ?? normal.y)));
}

/** Unlike `CSI 3 J`, this is safe while the parser is running. */
export function dropScrollback(terminal: Terminal): void {
  dropOldestRows(terminal, coreOf(terminal).buffers.normal.ybase);
}

export function normalMarkers(terminal: Terminal): readonly IMarker[] {
  return coreOf(terminal).buffers.normal.markers;
}

/** Calls `listener` when a scroll is about to push the normal buffer's first row out of a full scrollback. */
export function beforeRowIsDropped(terminal: Terminal, listener: () => void): void {
  const { buffers } = coreOf(terminal);
  wrapScroll(terminal, (scroll) => (pen, wrapped) => {
    const { active, normal } = buffers;
    if (active === normal && normal.scrollTop === 0 && normal.lines.isFull) listener();
    scroll(pen, wrapped);
  });
}

export function graphemesOf(terminal: Terminal): Graphemes {
  const { unicodeService } = coreOf(terminal);
  return {
    next: (state, codePoint) => unicodeService.charProperties(codePoint, state),
    joined: (state) => (state & 1) !== 0,
    width: (state) => (state >> 1) & 3,
  };
}

/** The normal buffer's rows, counted from the oldest that xterm holds. */
export class NormalRows {
  constructor(private readonly terminal: Terminal) {}

  get length(): number {
    return this.buffer.lines.length;
  }

  /** How many are above the screen. */
  get history(): number {
    return this.buffer.ybase;
  }

  row(index: number): Row {
    return new CoreRow(peekRow(this.buffer.lines, index), this.terminal.cols);
  }

  isWrapped(index: number): boolean {
    const { lines } = this.buffer;
    return index < lines.length && isWrappedAt(lines, index);
  }

  textColumns(index: number): number {
    return this.buffer.lines.get(index).getTrimmedLength();
  }

  /** Rows that wrap count as one line. */
  linesToCursor(): number {
    const { lines, ybase, y } = this.buffer;
    let count = 0;
    for (let index = 0; index <= ybase + y; index++) if (!isWrappedAt(lines, index)) count++;
    return count;
  }

  /** Compresses this many more of the rows above the screen. False if there are not so many. */
  pack(count: number): boolean {
    return packRows(this.buffer.lines, this.history, count);
  }

  unpackAll(): void {
    const { lines } = this.buffer;
    for (let index = 0; index < lines.length; index++) lines.get(index);
  }

  releaseDropped(): void {
    releaseDroppedRows(this.buffer.lines);
  }

  /**
   * xterm cuts the rows of the cursor's line to a new width, expecting a line editor to draw them again. None can
   * reach a line that starts in the scrollback, so for the time of a resize such a line ends above the cursor's row.
   */
  reflowingAboveCursor(resize: () => void): void {
    const { buffer } = this;
    let first = buffer.ybase + buffer.y;
    while (first >= buffer.ybase && this.isWrapped(first)) first--;
    if (first >= buffer.ybase) return resize();
    buffer.setWrapped(buffer.ybase + buffer.y, false);
    resize();
    buffer.setWrapped(buffer.ybase + buffer.y, true);
  }

  /** A reset replaces it. */
  private get buffer(): CoreBuffer {
    return coreOf(this.terminal).buffers.normal;
  }
}

/** As cells store them. In a pen the top flag makes the number negative. */
function unsigned({ fg, bg }: Colors): Colors {
  return { fg: fg >>> 0, bg: bg >>> 0 };
}

function readBuffer(buffer: CoreBuffer, cols: number, kitty: BufferState['kitty']): BufferState {
  const { fg, bg } = unsigned(buffer.savedCurAttrData);
  const saved = {
    row: buffer.savedY - buffer.ybase,
    col: buffer.savedX,
    pen: savedPen(fg, bg),
    charsets: buffer.savedCharsets,
    shift: buffer.savedGlevel,
    origin: buffer.savedOriginMode,
    autowrap: buffer.savedWraparoundMode,
  };
  const everSaved =
    buffer.savedY ||
    saved.col ||
    fg ||
    bg ||
    saved.charsets.length ||
    saved.shift ||
    saved.origin ||
    !saved.autowrap;
  return {
    history: buffer.ybase,
    row: (index) => new CoreRow(peekRow(buffer.lines, buffer.ybase + index), cols),
    margins: { top: buffer.scrollTop, bottom: buffer.scrollBottom },
    tabStops: Array.from({ length: cols }, (_, col) => col).filter((col) => buffer.tabs[col]),
    saved: everSaved ? saved : undefined,
    kitty,
  };
}

function readModes(terminal: Terminal): Modes {
  const { coreService, mouseStateService: mouse } = coreOf(terminal);
  const dec = coreService.decPrivateModes;
  const names = Object.keys(DEC_MODES) as (keyof typeof DEC_MODES)[];
  return {
    insert: terminal.modes.insertMode,
    newline: terminal.options.convertEol === true,
    cursorHidden: coreService.isCursorHidden,
    cursorStyle:
      dec.cursorBlink === undefined
        ? 0
        : STEADY_CURSORS[dec.cursorStyle ?? 'unknown'] - Number(dec.cursorBlink),
    dec: [
      ...names.filter((name) => dec[name]).map((name) => DEC_MODES[name]),
      ...[mouse.activeProtocol, mouse.activeEncoding].flatMap((name) => MOUSE_MODES[name] ?? []),
    ],
    kittyFlags: coreService.kittyKeyboard.flags,
  };
}

/** The result points into the live terminal, so it holds only until the next write or resize. */
export function readState(terminal: Terminal): TerminalState {
  const core = coreOf(terminal);
  const { buffers, _inputHandler: input, _charsetService: charsets } = core;
  const { kittyKeyboard: kitty, decPrivateModes: dec } = core.coreService;
  const { extended } = input._curAttrData;
  const { fg, bg } = unsigned(input._curAttrData);
  const { rows, cols } = terminal;
  return {
    size: { rows, cols },
    normal: readBuffer(buffers.normal, cols, { flags: kitty.mainFlags, stack: kitty.mainStack }),
    alternate: readBuffer(buffers.alt, cols, { flags: kitty.altFlags, stack: kitty.altStack }),
    onAlternate: buffers.active === buffers.alt,
    cursor: {
      row: buffers.active.y,
      col: buffers.active.x,
      pen: { fg, bg, underline: extended._ext, link: extended.urlId || undefined },
      charsets: charsets.charsets,
      shift: charsets.glevel,
      origin: dec.origin,
      autowrap: dec.wraparound,
    },
    modes: readModes(terminal),
    title: input._windowTitle,
    titleStack: input._windowTitleStack,
    graphemes: graphemesOf(terminal),
    afterText: input._parser.precedingJoinState !== 0,
    open: OPEN_SEQUENCES[input._parser.currentState],
  };
}
