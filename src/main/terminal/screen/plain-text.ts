/**
 * Reduces a slice of a shell's output to what a person would have seen, before and after each clearing of the screen.
 * Output that only ever adds text just loses its escape sequences; output that moves the cursor goes through a
 * scratch terminal.
 */
import type { Size } from '@shared/size';
import { Framer, fromCharacterStart } from './framer';
import { Transcriber } from './transcript';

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

const TO_ALTERNATE = /\x1b\[\?(?:[\d;]*;)?(?:47|1047|1049)(?:;[\d;]*)?h/;
const FROM_ALTERNATE = /\x1b\[\?(?:[\d;]*;)?(?:47|1047|1049)(?:;[\d;]*)?l|(?=\x1bc)/;
/** A visit to the alternate screen. The second group is missing while it lasts. */
const FULL_SCREEN = new RegExp(`${TO_ALTERNATE.source}([^]*?)(?:(${FROM_ALTERNATE.source})|$)`, 'g');
const HOME = /\x1b\[[01]?(?:;[01]?)?[Hf]/;
/** What `clear`, `reset` and their relatives send. */
const CLEAR = new RegExp(`(?:\\x1bc|\\x1b\\[[23]J|${HOME.source}\\x1b\\[[02]?J|\\x1b\\[2J${HOME.source})+`);
const SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;

export interface Printed {
  /** What was printed on the normal screen, even if it was then cleared. */
  text: string;
  /** What a full-screen program has sent since it took the screen, if it still has it. */
  fullScreen: string | undefined;
  /** A full-screen program that has ended drew something, which is not in `text`. */
  drew: boolean;
}

export const hasText = (output: string): boolean =>
  /\S/.test(output.replaceAll(INVISIBLE, '').replaceAll(SEQUENCE, ''));

export async function printed(bytes: Buffer, size: Size): Promise<Printed> {
  const found: Omit<Printed, 'text'> = { fullScreen: undefined, drew: false };
  const normal = wholeText(bytes).replaceAll(FULL_SCREEN, (_, drawn: string, end: string | undefined) => {
    if (end === undefined) found.fullScreen = drawn;
    else found.drew ||= hasText(drawn);
    return '';
  });
  // The first move to the corner also starts afresh: what came before it was at a row that cannot be known.
  const [first = '', ...rest] = normal.split(CLEAR);
  const corner = first.search(HOME);
  const pages = corner < 0 ? [first, ...rest] : [first.slice(0, corner), first.slice(corner), ...rest];
  const transcriber = new Transcriber(size);
  try {
    const texts: string[] = [];
    for (const page of pages) {
      texts.push(await pageText(page, transcriber));
      if (transcriber.pacer.due) await transcriber.pacer.giveWay();
    }
    const cleared = texts.slice(0, -1).filter((text) => text.trim() !== '');
    return { text: [...cleared.map(withoutLastBreaks), texts.at(-1)].join('\n'), ...found };
  } finally {
    transcriber.dispose();
  }
}

export async function plainText(bytes: Buffer, size: Size): Promise<string> {
  const { text, fullScreen } = await printed(bytes, size);
  if (fullScreen === undefined) return text;
  const transcriber = new Transcriber(size);
  const screen = (await transcriber.lines(`\x1b[?1049h${fullScreen}`)).map((line) => line.trimEnd());
  transcriber.dispose();
  return [...(text.trim() === '' ? [] : [withoutLastBreaks(text)]), ...screen].join('\n');
}

function withoutLastBreaks(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n') end--;
  return text.slice(0, end);
}

/** A page is the output between two clearings of the screen. */
async function pageText(page: string, transcriber: Transcriber): Promise<string> {
  const lines = page
    .replaceAll(INVISIBLE, '')
    .replaceAll(IDLE_ERASE, '')
    .replaceAll(/\r{2,}/g, '\r')
    .split('\n')
    .map((line) => line.replaceAll(/^\r|\r$/g, ''));
  if (!lines.some((line) => MOVEMENT.test(line))) return lines.join('\n');

  // Trailing blanks are content in a line that was printed once, and padding in one that was redrawn.
  const printedOnce = new Set(lines.filter((line) => line !== line.trimEnd()));
  return (await transcriber.lines(page))
    .map((line) => (printedOnce.has(line) ? line : line.trimEnd()))
    .join('\n');
}

/** Leaves out a character that the slice starts in, and a character or sequence that it ends in. */
function wholeText(bytes: Buffer): string {
  return new Framer().push(fromCharacterStart(bytes)).toString();
}
