/**
 * The states of xterm that a snapshot does not bring back exactly, each with its reason. Generated
 * streams that are cut in one of them are counted, not compared; the recordings get no such excuse.
 */
import type { View } from './terminals';

const HAS_EXTENDED = 0x10000000;
const UNDERLINED = 0x10000000;

const buffersOf = ({ core }: View): any[] => [core.buffers.normal, core.buffers.alt];

function rowsOf(view: View): any[][] {
  const cellsOf = (line: any) => Array.from({ length: view.terminal.cols }, (_, col) => line.getCell(col));
  return buffersOf(view).flatMap(({ lines }) =>
    Array.from({ length: lines.length }, (_, row) => cellsOf(lines.get(row))),
  );
}

const KNOWN_DIFFERENCES: Record<string, (view: View, rest: string) => boolean> = {
  // Restoring the cursor brings back the flags for an underline or link, but not the underline's
  // style or the link itself. No SGR sequence gives a pen whose two halves disagree.
  'a pen restored across a change of underline or link'({ core }) {
    const { fg, bg, extended } = core._inputHandler._curAttrData;
    const styled = (extended._ext & 0x1c000000) !== 0;
    return styled !== !!(fg & UNDERLINED) || (styled || !!extended.urlId) !== !!(bg & HAS_EXTENDED);
  },

  // With autowrap off, xterm adds a mark that does not fit to the wrong cell and widens it; some
  // column edits leave half a wide character. Printing cannot make such cells, so they are tidied.
  'a wide character without its other half'(view) {
    return rowsOf(view).some((cells) =>
      [...cells, undefined].some(
        (cell, col) => (cells[col - 1]?.getWidth() === 2) !== (cell?.getWidth() === 0),
      ),
    );
  },

  // The same fault can put two characters in one cell. So can a character that widens at the margin
  // of a one-row terminal, where xterm copies it from a row that it has just reused.
  'a wide cell that is not one wide character'(view) {
    const { unicodeService } = view.core;
    const isOneWideCharacter = (text: string) => {
      let state = 0;
      const joins = Array.from(text).every((char, index) => {
        state = unicodeService.charProperties(char.codePointAt(0), state);
        return index === 0 || state & 1;
      });
      return joins && ((state >> 1) & 3) === 2;
    };
    return rowsOf(view).some((cells) =>
      cells.some((cell, col) => {
        const half = cells[col + 1];
        return (
          cell.getWidth() === 2 &&
          !(isOneWideCharacter(cell.getChars()) && half?.fg === cell.fg && half?.bg === cell.bg)
        );
      }),
    );
  },

  // xterm goes on joining to a character that it dropped for lack of room. No cell shows which it was.
  'text just printed at the margin with autowrap off'({ core, terminal }, rest) {
    const atMargin = !terminal.modes.wraparoundMode && core.buffer.x === terminal.cols - 1;
    return atMargin && core._inputHandler._parser.precedingJoinState !== 0 && rest !== '';
  },

  // An erased cell keeps more than a background only as the remains of a wide character, and making
  // two of them side by side takes a third column.
  'two styled erased cells in a terminal two columns wide'(view) {
    const styled = (cell: any) => !cell.getChars() && (cell.fg || cell.bg >> 26);
    return view.terminal.cols === 2 && rowsOf(view).some((cells) => cells.every(styled));
  },

  // Only printing leaves a wrap pending, and only erasing the whole row keeps it so. After a scroll,
  // column edit or switch of buffers under a pending wrap, the erased last cell comes back as a space.
  'a wrap pending over an erased cell'({ core: { buffer }, terminal: { cols } }) {
    const line = buffer.lines.get(buffer.ybase + buffer.y);
    const cells = Array.from({ length: cols }, (_, col) => line.getCell(col));
    const last = cells[cols - 1];
    const uneven = cells.some((cell) => cell.getChars() || cell.fg || cell.bg !== last.bg || cell.bg >> 26);
    return buffer.x >= cols && !last.getChars() && last.getWidth() === 1 && uneven;
  },

  // xterm counts a saved row from the top of the scrollback and does not adjust it when the
  // scrollback is erased. Only rows on the screen can be saved, so it comes back as the nearest.
  'a saved cursor off the screen when the scrollback is erased'({ core, terminal }, rest) {
    const { savedY, ybase } = core.buffers.normal;
    return savedY >= ybase + terminal.rows || (savedY < ybase && /3J/.test(rest));
  },
};

export function knownDifference(view: View, rest: string): string | undefined {
  return Object.entries(KNOWN_DIFFERENCES).find(([, applies]) => applies(view, rest))?.[0];
}
