/** Plays output in a scratch terminal and reads back its lines, including all that scrolled away. */
import type { IBuffer, Terminal } from '@xterm/headless';
import type { Size } from '@shared/size';
import { createTerminal } from './headless';
import { dropScrollback, parseNow } from './internals';

/**
 * A terminal keeps no trace of a tab, so these two noncharacters fill the cells that it skips. They
 * scroll, and are erased or overwritten, like the text around them.
 */
const TAB_START = '\ufdd0';
const TAB_REST = '\ufdd1';
const TAB_WIDTH = 8;

/** The lines, with wrapped rows joined. The last is empty if the output ends with a newline. */
export function transcribe(output: string, size: Size): string[] {
  const terminal = createTerminal(size, 1);
  const lines: string[] = [];
  const collect = (buffer: IBuffer, from: number, to: number): void => {
    for (let index = from; index < to; index++) {
      const row = buffer.getLine(index);
      const continued = row?.isWrapped ? (lines.pop() ?? '') : '';
      lines.push(continued + (row?.translateToString(true) ?? ''));
    }
  };
  try {
    const { normal, alternate } = terminal.buffer;
    // Taking each row as it leaves the screen keeps memory flat, however many there are.
    terminal.onScroll(() => {
      if (normal.baseY === 0) return;
      collect(normal, 0, normal.baseY);
      dropScrollback(terminal);
    });
    // Output with no CR LF at all has not been through a PTY's newline translation.
    terminal.options.convertEol = !output.includes('\r\n');
    play(terminal, output);

    if (terminal.buffer.active.type === 'normal') {
      collect(normal, 0, Math.max(usedRows(normal), normal.cursorY + 1));
    } else {
      collect(normal, 0, usedRows(normal));
      collect(alternate, 0, usedRows(alternate));
    }
  } finally {
    terminal.dispose();
  }
  const tab = new RegExp(`${TAB_START}${TAB_REST}*`, 'g');
  return lines.map((line) => line.replaceAll(tab, '\t').replaceAll(TAB_REST, ' '));
}

function play(terminal: Terminal, output: string): void {
  for (const [index, piece] of output.split('\t').entries()) {
    parseNow(terminal, index === 0 ? piece : spellTab(terminal) + piece);
  }
}

/** A tab is content at the end of a line. Over existing text, or in a full-screen program, it is only a move. */
function spellTab({ buffer: { active }, cols }: Terminal): string {
  const { cursorX, cursorY, baseY, type } = active;
  if (type === 'alternate' || active.getLine(baseY + cursorY)?.translateToString(true, cursorX)) return '\t';
  const stop = Math.min(cursorX + TAB_WIDTH - (cursorX % TAB_WIDTH), cols - 1);
  return TAB_START + TAB_REST.repeat(Math.max(0, stop - cursorX - 1));
}

function usedRows(buffer: IBuffer): number {
  let rows = buffer.length;
  while (
    rows > 0 &&
    !buffer
      .getLine(rows - 1)
      ?.translateToString(true)
      .trim()
  )
    rows--;
  return rows;
}
