/**
 * Reduces a slice of a shell's output to what a person would have seen. Output that only ever adds
 * text just loses its escape sequences; output that moves the cursor goes through a scratch terminal.
 */
import type { Size } from '@shared/size';
import { Framer, fromCharacterStart } from './framer';
import { transcribe } from './transcript';

/** Sequences and controls that neither move the cursor nor change any text. */
const INVISIBLE = new RegExp(
  [
    /\x1b\][^\x07\x18\x1a\x1b\x9c]*(?:[\x07\x18\x1a\x9c]|\x1b\\)?/, // titles, links, marks
    /\x1b[PX^_][^\x18\x1a\x1b\x9c]*(?:[\x18\x1a\x9c]|\x1b\\)?/, // other strings
    /\x1b\[[0-?]*[ -/]*[cmnqt]/, // colours, queries, cursor shapes
    /\x1b\[[<=>?][\d;]*u/, // kitty keyboard
    /\x1b\[\?(?:1|12|25|100[0-6]|2004|2026|2031)[hl]/, // input modes, cursor visibility
    /\x1b\(B|\x1b[=>]/, // ASCII, keypad
    /[\0-\x07\x0f-\x1a\x1c-\x1f\x7f]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Erasing to the end of the line does nothing while the cursor is there; grep does it after every match. */
const IDLE_ERASE = /(?<!\r)\x1b\[0?K/g;
/** Whatever else is not text may move the cursor. */
const MOVEMENT = /[\b\v\f\r\x0e\x1b\x80-\x9f]/;

export function plainText(bytes: Buffer, size: Size): string {
  const output = wholeText(bytes);
  const lines = output
    .replaceAll(INVISIBLE, '')
    .replaceAll(IDLE_ERASE, '')
    .replaceAll(/\r{2,}/g, '\r')
    .split('\n')
    .map((line) => line.replaceAll(/^\r|\r$/g, ''));
  if (!lines.some((line) => MOVEMENT.test(line))) return lines.join('\n');

  // Trailing blanks are content in a line that was printed once, and padding in one that was redrawn.
  const printedOnce = new Set(lines.filter((line) => line !== line.trimEnd()));
  return transcribe(output, size)
    .map((line) => (printedOnce.has(line) ? line : line.trimEnd()))
    .join('\n');
}

/** Leaves out a character that the slice starts in, and a character or sequence that it ends in. */
function wholeText(bytes: Buffer): string {
  return new Framer().push(fromCharacterStart(bytes)).toString();
}
