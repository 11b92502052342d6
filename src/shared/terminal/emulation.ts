/** What a shell's screen and its views must have in common to turn the same bytes into the same cells. */
import type { ITerminalOptions } from '@xterm/headless';
import {
  type HookableTerminal,
  keepLinksInCells,
  reuseDeletedRows,
  pinSavedCursor,
  rewriteParams,
} from './hooks';
import { quickenCells } from './quick-cells';

export function emulationOptions(scrollback: number): ITerminalOptions {
  return {
    allowProposedApi: true,
    // xterm would log every malformed sequence, and a binary file holds thousands.
    logLevel: 'off',
    scrollback,
    vtExtensions: { kittyKeyboard: true },
    // Not the title reports, which would let printed text type itself into the shell.
    windowOptions: {
      getWinSizePixels: true,
      getCellSizePixels: true,
      getWinSizeChars: true,
      pushTitle: true,
      popTitle: true,
    },
  };
}

/** The most rows of scrollback that a resize reflows. They take xterm some 30 ms. */
export const REFLOWED_ROWS = 5000;

/** The changes to xterm's behaviour that no option gives. */
export function adjustEmulation(terminal: HookableTerminal): void {
  pinSavedCursor(terminal);
  limitRepeats(terminal);
  keepLinksInCells(terminal);
  reuseDeletedRows(terminal);
  quickenCells(terminal);
}

/**
 * Clamps the counts that xterm loops over one by one. Scrolling by more than the height, or tabbing
 * by more than the width, changes nothing further; a repeat (REP) is cut to one screenful of text.
 */
function limitRepeats(terminal: HookableTerminal): void {
  const limit = (finals: string, most: () => number): void => {
    for (const final of finals) rewriteParams(terminal, { final }, (count) => Math.min(count, most()));
  };
  limit('ST^LM', () => terminal.rows);
  limit('IZ', () => terminal.cols);
  limit('b', () => Math.ceil((terminal.rows * terminal.cols) / precedingLength(terminal)));
}

/** In code units. One cell can hold any number of combining marks, and REP copies them all. */
function precedingLength(terminal: HookableTerminal): number {
  const buffer = terminal.buffer.active;
  const line = buffer.getLine(buffer.baseY + buffer.cursorY);
  const lengthAt = (back: number): number => line?.getCell(buffer.cursorX - back)?.getChars().length ?? 0;
  return Math.max(1, lengthAt(1), lengthAt(2));
}

/** CAN: abandons a sequence, string or character that was cut off. */
const CANCEL = '\x18';
/** What both of xterm's resets leave alone: newline mode and changed colours. */
const KEPT_BY_RESETS = '\x1b[20l\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07';
/** How many titles xterm's stack holds. */
const TITLE_STACK_DEPTH = 10;

/** Brings a used terminal to the state of a fresh one, in order with whatever it has yet to parse. */
export const RESET_TO_FRESH: string = [
  CANCEL,
  '\x1bc\x1b[?25h',
  KEPT_BY_RESETS,
  '\x1b[23t'.repeat(TITLE_STACK_DEPTH),
  '\x1b]0;\x07',
].join('');

/**
 * Follows a dead program's output, to undo the modes it left on. The normal screen, its cursor, the
 * scrollback, the title and the tab stops stay as they are.
 */
export const LEAVE_MODES: string = [
  CANCEL,
  // Leaving the alternate screen restores the saved cursor even when the terminal is not on it.
  // Entering first saves the cursor in that case, and changes nothing in the other.
  '\x1b[?1049h\x1b[?1049l',
  '\x1b[?1000;1006;2026l',
  // The soft reset covers the other modes, the margins, the pen and the character sets. Saving the
  // cursor again keeps a later restore from bringing any of them back.
  '\x1b[!p\x1b7',
  KEPT_BY_RESETS,
].join('');
