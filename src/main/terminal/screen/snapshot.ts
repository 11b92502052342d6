import { freeBytes } from '@system/free-bytes';
import { DEFAULT_PEN, isErasable, switchPen } from '@system/screen/pen';
import type { BufferState, Cursor, Modes, OpenSequence, TerminalState } from '@system/screen/state';
/**
 * Writes the bytes that bring a fresh terminal to a given state, so that whatever a program prints
 * next has the same effect on both. The order matters throughout: painting needs default modes, and
 * most ways of setting a mode move the cursor.
 */
import { leaveCharsets, selectCharsets, spell } from './charsets';
import { cellStart, paintBuffer, type PaintOlder, printable, SEPARATOR, stateAfter, withPen } from './paint';

/** In characters. xterm accepts titles of megabytes, which would crowd out the scrollback. */
const MAX_TITLE_CHARS = 4096;
const TAB_WIDTH = 8;

/** Unlike mode 1049, these switch buffers and leave the saved cursor alone. */
const TO_ALTERNATE = '\x1b[?47h';
const TO_NORMAL = '\x1b[?47l';

/** Openings that no handler claims, and that end at the same byte as a real sequence of their kind. */
const IGNORED_OPENINGS: Record<OpenSequence, string> = {
  escape: '\x1b',
  intermediate: '\x1b!',
  csi: '\x1b[0?',
  sos: '\x1bX',
  osc: '\x1b]x',
  'bad-dcs': '\x1bP0?',
  dcs: '\x1bPz',
  apc: '\x1b_z',
};

/** `colors` holds the sequences for the colours that programs changed. */
export function writeSnapshot(
  state: TerminalState,
  colors: string,
  maxBytes: number,
  older: PaintOlder,
): Buffer {
  const before = alternateSavedCursor(state) + kittyKeyboard(state) + titles(state) + colors;
  const after = [
    state.onAlternate ? enterAlternate(state) : stayOnNormal(state),
    modes(state.modes),
    cursor(state),
    state.open ? IGNORED_OPENINGS[state.open] : '',
  ].join('');
  const room = maxBytes - Buffer.byteLength(before + after);
  const { above, rows } = paintBuffer(state, state.normal, room, older);
  const snapshot = Buffer.concat([Buffer.from(before), ...above, Buffer.from(rows + after)]);
  above.forEach(freeBytes);
  return snapshot;
}

/** It outlives a visit to the alternate screen. The soft reset forgets the character sets it took. */
function alternateSavedCursor({ alternate: { saved } }: TerminalState): string {
  return saved ? `${TO_ALTERNATE}${adopt(saved)}\x1b7${TO_NORMAL}\x1b[!p\x1b[H` : '';
}

/** A switch of buffers stores the current flags with the buffer it leaves. */
function kittyKeyboard({ normal, alternate, modes: { kittyFlags } }: TerminalState): string {
  const buffers = [normal.kitty, alternate.kitty];
  if (!kittyFlags && buffers.every(({ flags, stack }) => !flags && stack.length === 0)) return '';
  const fill = ({ kitty }: BufferState): string =>
    `${kitty.stack.map((flags) => `\x1b[=${flags}u\x1b[>u`).join('')}\x1b[=${kitty.flags}u`;
  return fill(normal) + TO_ALTERNATE + fill(alternate) + TO_NORMAL;
}

function titles({ title, titleStack }: TerminalState): string {
  if (!title && titleStack.length === 0) return '';
  const set = (text: string): string => `\x1b]2;${text.slice(0, MAX_TITLE_CHARS)}\x07`;
  return titleStack.map((text) => `${set(text)}\x1b[22;2t`).join('') + set(title);
}

function stayOnNormal(state: TerminalState): string {
  const { normal, modes: now } = state;
  const flags = now.kittyFlags === normal.kitty.flags ? '' : `\x1b[=${now.kittyFlags}u`;
  return tabStops(state, normal) + save(normal.saved, '\x1b7') + margins(state, normal) + flags;
}

function enterAlternate(state: TerminalState): string {
  const { normal, alternate, modes: now } = state;
  const normalMargins = margins(state, normal);
  // Mode 1049 is how programs get here, and what other terminals know best. It saves the cursor
  // as it switches, which leaves no moment to set the normal screen's margins.
  const enter =
    normal.saved && !normalMargins
      ? save(normal.saved, '\x1b[?1049h')
      : save(normal.saved, '\x1b7') + normalMargins + TO_ALTERNATE;
  return [
    tabStops(state, normal),
    enter,
    '\x1b[2J\x1b[H',
    paintBuffer(state, alternate, 0).rows,
    tabStops(state, alternate),
    margins(state, alternate),
    now.kittyFlags === alternate.kitty.flags ? '' : `\x1b[=${now.kittyFlags}u`,
  ].join('');
}

/** Takes on a saved cursor's state, from the defaults and with no margins set. */
function adopt(saved: Cursor): string {
  return [
    saved.origin ? '\x1b[?6h' : '',
    moveTo(Math.max(0, saved.row), saved.col),
    saved.autowrap ? '' : '\x1b[?7l',
    selectCharsets(saved),
    switchPen(DEFAULT_PEN, saved.pen),
  ].join('');
}

/** Runs the sequence that saves the cursor, and returns to the defaults. */
function save(saved: Cursor | undefined, sequence: string): string {
  if (!saved) return '';
  return [
    adopt(saved),
    sequence,
    switchPen(saved.pen, DEFAULT_PEN),
    leaveCharsets(saved),
    saved.autowrap ? '' : '\x1b[?7h',
    saved.origin ? '\x1b[?6l' : '',
  ].join('');
}

function tabStops({ size }: TerminalState, { tabStops: stops }: BufferState): string {
  const standard =
    stops.length === Math.ceil(size.cols / TAB_WIDTH) && stops.every((col) => col % TAB_WIDTH === 0);
  return standard ? '' : `\x1b[3g${stops.map((col) => `\x1b[${col + 1}G\x1bH`).join('')}`;
}

function margins({ size }: TerminalState, { margins: { top, bottom } }: BufferState): string {
  return top === 0 && bottom === size.rows - 1 ? '' : `\x1b[${top + 1};${bottom + 1}r`;
}

function modes({ newline, cursorHidden, cursorStyle, dec }: Modes): string {
  return [
    newline ? '\x1b[20h' : '',
    cursorHidden ? '\x1b[?25l' : '',
    cursorStyle ? `\x1b[${cursorStyle} q` : '',
    ...dec.map((mode) => `\x1b[?${mode}h`),
  ].join('');
}

/**
 * Places the cursor and sets everything that changes how text prints. No sequence leaves a wrap
 * pending or a character open to combining marks, so for those the cell before it is printed again.
 */
function cursor(state: TerminalState): string {
  const { cursor: now, size, graphemes } = state;
  const buffer = state.onAlternate ? state.alternate : state.normal;
  const row = buffer.row(now.row);
  const start = cellStart(row, Math.max(0, now.col - 1));
  const whole = row.text(start) !== '' && start + row.width(start) === now.col;
  const text = whole ? printable(graphemes, row, start, size.cols) : '';
  const goTo = (col: number): string =>
    now.origin ? `\x1b[?6h${moveTo(Math.max(0, now.row - buffer.margins.top), col)}` : moveTo(now.row, col);
  const settings = [
    state.modes.insert ? '\x1b[4h' : '',
    now.autowrap ? '' : '\x1b[?7l',
    selectCharsets(now),
    switchPen(DEFAULT_PEN, now.pen),
  ].join('');

  if (state.afterText && text && row.hasPen(start, now.pen)) {
    // Insert mode will make room for the first code point, so take that much out beforehand.
    const [first = ''] = text;
    const makeRoom = state.modes.insert ? `\x1b[${graphemes.width(stateAfter(graphemes, first))}P` : '';
    return goTo(start) + makeRoom + settings + spell(now, text);
  }
  if (now.col < size.cols) return goTo(now.col) + settings;
  if (text) return goTo(start) + withPen(row.pen(start), text) + SEPARATOR + settings;

  // Erasing the whole row is the one way to erase the last cell and keep the wrap pending.
  const pen = row.pen(start);
  const cols = Array.from({ length: size.cols }, (_, col) => col);
  const erased = isErasable(pen) && cols.every((col) => !row.text(col) && row.hasPen(col, pen));
  return goTo(size.cols - 1) + withPen(pen, erased ? ' \x1b[1K' : ' ') + SEPARATOR + settings;
}

function moveTo(row: number, col: number): string {
  return `\x1b[${row + 1};${col + 1}H`;
}
