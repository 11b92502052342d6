/** Plays output in a scratch terminal and reads back its lines, including all that scrolled away. */
import type { IBuffer, Terminal } from '@xterm/headless';
import type { Size } from '@shared/size';
import { rewriteParams } from '@shared/terminal/hooks';
import { firstSliceLength } from '@shared/terminal/slices';
import { Pacer } from '@system/pacer';
import { createTerminal } from '@system/screen/headless';
import { dropScrollback, parseNow } from '@system/screen/internals';

/**
 * A terminal keeps no trace of a tab, so these two noncharacters fill the cells that it skips. They
 * scroll, and are erased or overwritten, like the text around them.
 */
const TAB_START = '\ufdd0';
const TAB_REST = '\ufdd1';
const TAB_WIDTH = 8;
/** A repeat (REP) makes a screenful of text from 8 bytes. Once repeats have made this much, each adds one character. */
const REPEATED_CHARS = 1_000_000;

/** Leaves the scroll region, the character set and the pen as a new terminal has them, and blanks the screen. */
const START_AFRESH = '\x1b[!p\x1b[H\x1b[2J';
const TAB = new RegExp(`${TAB_START}${TAB_REST}*`, 'g');

/** Its terminal is made only when first needed, and then serves every call. */
export class Transcriber {
  readonly pacer = new Pacer();
  #terminal: Terminal | undefined;
  #lines: string[] = [];

  constructor(private readonly size: Size) {}

  /** The lines, with wrapped rows joined. The last is empty if the output ends with a newline. */
  async lines(output: string): Promise<string[]> {
    if (this.#terminal) parseNow(this.#terminal, START_AFRESH);
    const terminal = (this.#terminal ??= this.#newTerminal());
    this.#lines = [];
    // Output with no CR LF at all has not been through a PTY's newline translation.
    terminal.options.convertEol = !output.includes('\r\n');
    await play(terminal, output, this.pacer);
    const { active } = terminal.buffer;
    this.#collect(active, Math.max(usedRows(active), active.type === 'normal' ? active.cursorY + 1 : 0));
    return this.#lines.map((line) => line.replaceAll(TAB, '\t').replaceAll(TAB_REST, ' '));
  }

  dispose(): void {
    this.#terminal?.dispose();
  }

  #newTerminal(): Terminal {
    const terminal = createTerminal(this.size, 1);
    let repeatsLeft = REPEATED_CHARS;
    rewriteParams(terminal, { final: 'b' }, (count) => {
      const allowed = Math.max(1, Math.min(count, terminal.rows * terminal.cols, repeatsLeft));
      repeatsLeft -= allowed;
      return allowed;
    });
    const { normal } = terminal.buffer;
    // Taking each row as it leaves the screen keeps memory flat, however many there are.
    terminal.onScroll(() => {
      if (normal.baseY === 0) return;
      this.#collect(normal, normal.baseY);
      dropScrollback(terminal);
    });
    return terminal;
  }

  #collect(buffer: IBuffer, rows: number): void {
    for (let index = 0; index < rows; index++) {
      const row = buffer.getLine(index);
      const continued = row?.isWrapped ? (this.#lines.pop() ?? '') : '';
      this.#lines.push(continued + (row?.translateToString(true) ?? ''));
    }
  }
}

async function play(terminal: Terminal, output: string, pacer: Pacer): Promise<void> {
  for (const [index, piece] of output.split('\t').entries()) {
    let rest = Buffer.from(index === 0 ? piece : spellTab(terminal) + piece);
    while (rest.length > 0) {
      const length = firstSliceLength(rest, terminal);
      parseNow(terminal, rest.subarray(0, length));
      rest = rest.subarray(length);
      if (pacer.due) await pacer.giveWay();
    }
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
