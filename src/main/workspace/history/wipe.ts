// The bytes that blank a screen and its scrollback under a live program. A reset would be shorter, but would take
// the program's modes, and the marks by which the next command is read.
import { isPowerShell } from '@system/programs';
import { createTerminal } from '@system/screen/headless';
import { parseNow, readState } from '@system/screen/internals';
import type { BufferState, TerminalState } from '@system/screen/state';
import type { System } from '@system/system';
import type { Screen, ScreenMark } from '../../terminal/screen/screen';
import type { Shell } from '../../terminal/shells/shell';

/** The title, and the ten that xterm's stack can hold, are output too. */
const DROP_TITLES = `${'\x1b[23t'.repeat(10)}\x1b]0;\x07`;
const DROP_SCROLLBACK = '\x1b[3J';
const NO_MARGINS = '\x1b[r';
const BLANK = `\x1b[2J${DROP_SCROLLBACK}`;

interface WipeOptions {
  /** The line that the cursor is on is being edited, and stays. */
  editing: boolean;
  /** Where the last command's output ended, which may be on that line. */
  outputEnd: ScreenMark | undefined;
  /** The cursor keeps its row, and does not go to the top. */
  inPlace: boolean;
}

const moveTo = (row: number, col: number): string => `\x1b[${row + 1};${col + 1}H`;

/** Setting margins moves the cursor, so the two go together. */
function settle({ cursor }: TerminalState, { margins }: BufferState, row: number, col: number): string {
  const top = cursor.origin ? margins.top : 0;
  return `\x1b[${margins.top + 1};${margins.bottom + 1}r${moveTo(Math.max(0, row - top), col)}`;
}

function allButCursorLine(state: TerminalState, { outputEnd, inPlace }: WipeOptions): string {
  const { normal, cursor, size } = state;
  let first = cursor.row;
  let last = cursor.row;
  while (first > 0 && normal.row(first).wrapped && first !== outputEnd?.line) first--;
  while (last + 1 < size.rows && normal.row(last + 1).wrapped) last++;
  const unfinished = outputEnd?.line === first && outputEnd.col > 0 ? outputEnd.col : 0;
  const above = inPlace ? `${moveTo(first - 1, size.cols - 1)}\x1b[1J` : `\x1b[${first}S`;
  return [
    NO_MARGINS,
    unfinished > 0 ? `${moveTo(first, unfinished - 1)}\x1b[1K` : '',
    last + 1 < size.rows ? `${moveTo(last + 1, 0)}\x1b[J` : '',
    first > 0 ? above : '',
    DROP_SCROLLBACK,
    settle(state, normal, inPlace ? cursor.row : cursor.row - first, cursor.col),
  ].join('');
}

function blankingFor(state: TerminalState, options: WipeOptions): string {
  const { normal, alternate, cursor } = state;
  // Leaving the alternate screen empties it. Mode 47 does so without touching the saved cursor.
  if (state.onAlternate)
    return `\x1b[?47l${BLANK}\x1b[?47h${settle(state, alternate, cursor.row, cursor.col)}`;
  if (options.editing) return allButCursorLine(state, options);
  return BLANK + settle(state, normal, options.inPlace ? cursor.row : normal.margins.top, 0);
}

function blanking(screen: Screen, options: WipeOptions): string {
  const copy = createTerminal(screen.size, 0);
  try {
    parseNow(copy, screen.snapshot(0));
    return blankingFor(readState(copy), options);
  } finally {
    copy.dispose();
  }
}

function optionsFor(system: System, { commands, program }: Shell, editing: boolean): WipeOptions {
  // PowerShell's line editor and ConPTY remember which row they are on. Others move relative to the cursor.
  const inPlace = system.os === 'windows' || isPowerShell(program);
  return { editing, outputEnd: commands.last?.marks.end, inPlace };
}

/** `editing` keeps the cursor's line. */
export function wipeFor(system: System, shell: Shell, editing: boolean): Buffer {
  return Buffer.from(DROP_TITLES + blanking(shell.output.screen, optionsFor(system, shell, editing)));
}

/** The cursor's line stays, since it may be a prompt or a question. A full-screen program's screen is its own. */
export function clearView(system: System, shell: Shell): void {
  const { output } = shell;
  if (!output.screen.modes.alternate)
    output.clear(Buffer.from(blanking(output.screen, optionsFor(system, shell, true))));
}
