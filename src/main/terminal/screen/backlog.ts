// Output that the screen has not parsed yet. In a flood nearly every line scrolls away before anyone looks, and while
// it is only text and colours, all that such a line leaves behind is the pen. So those lines are never parsed.
import { MIB } from '@shared/limits';

/** Enough for 5,000 lines of 400 bytes, and parsed in under a tenth of a second. Past it, the oldest is parsed. */
const HELD_BYTES = 2 * MIB;
/** Scrolling or erasing a row takes as long as this much text, and counts as such. */
const ROW_BYTES = 16;
/** Colours that wait for a reset to supersede them. Past this they are parsed. */
const PEN_BYTES = 16 * 1024;

const [BACKSPACE, TAB, LINE_FEED, RETURN, ESC, SPACE] = [0x08, 0x09, 0x0a, 0x0d, 0x1b, 0x20];
const [ZERO, SEMICOLON, BRACKET, ERASE_LINE, SGR] = [0x30, 0x3b, 0x5b, 0x4b, 0x6d];
/** UTF-8 spells the C1 controls as this byte and one below `C1_END`. */
const [C1_LEAD, C1_END] = [0xc2, 0xa0];
const COLOURS = /\x1b\[[\d;:]*m/g;

interface Piece {
  bytes: Buffer;
  /** What it counts for against `HELD_BYTES`. */
  weight: number;
  /** Its line ends that also return to the first column. */
  lines: number;
  /** Where the colours start that make its last pen: at its last reset, or else its first. -1 if it has none. */
  penFrom: number;
  resets: boolean;
}

/** Nothing if the bytes could do more than write on the cursor's line and scroll. */
function measure(bytes: Buffer): Piece | undefined {
  let [weight, lines, penFrom, resets] = [bytes.length, 0, -1, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte >= SPACE) {
      if (byte === C1_LEAD && (bytes[at + 1] ?? 0) < C1_END) return undefined;
    } else if (byte === LINE_FEED) {
      weight += ROW_BYTES;
      if (at > 0 && bytes[at - 1] === RETURN) lines++;
    } else if (byte === ESC) {
      const start = at;
      if (bytes[++at] !== BRACKET) return undefined;
      while (bytes[++at] === ZERO);
      const reset = bytes[at] === SGR || bytes[at] === SEMICOLON;
      for (let next = bytes[at] ?? 0; next >= ZERO && next <= SEMICOLON; next = bytes[++at] ?? 0);
      if (bytes[at] === ERASE_LINE) {
        weight += ROW_BYTES;
        continue;
      }
      if (bytes[at] !== SGR) return undefined;
      if (reset || penFrom < 0) penFrom = start;
      resets ||= reset;
    } else if (byte !== RETURN && byte !== TAB && byte !== BACKSPACE) return undefined;
  }
  return { bytes, weight, lines, penFrom, resets };
}

/** The colours that give the same pen as `before` and then this piece would. */
function penAfter(before: string, { bytes, penFrom, resets }: Piece): string {
  if (penFrom < 0) return before;
  return (resets ? '' : before) + (bytes.toString('latin1', penFrom).match(COLOURS)?.join('') ?? '');
}

export class Backlog {
  #pieces: Piece[] = [];
  /** The colours of what was skipped. */
  #pen = '';
  #lines = 0;
  #weight = 0;

  constructor(private readonly parse: (data: string | Uint8Array) => void) {}

  get lines(): number {
    return this.#lines;
  }

  get empty(): boolean {
    return this.#pieces.length === 0;
  }

  /** After `keep` more lines, nothing before them shows anywhere. False if these bytes must be parsed now. */
  add(bytes: Buffer, keep: number): boolean {
    const piece = measure(bytes);
    if (!piece) return false;
    this.#pieces.push(piece);
    this.#lines += piece.lines;
    this.#weight += piece.weight;
    for (let [oldest] = this.#pieces; oldest; [oldest] = this.#pieces) {
      const unseen = this.#lines - oldest.lines >= keep;
      if (!unseen && this.#weight <= HELD_BYTES) break;
      this.#pieces.shift();
      this.#lines -= oldest.lines;
      this.#weight -= oldest.weight;
      if (unseen) this.#pen = penAfter(this.#pen, oldest);
      if (!unseen || this.#pen.length > PEN_BYTES) this.#parsePen();
      if (!unseen) this.parse(oldest.bytes);
    }
    return true;
  }

  parseAll(): void {
    const pieces = this.#pieces;
    this.#pieces = [];
    this.#lines = this.#weight = 0;
    this.#parsePen();
    for (const { bytes } of pieces) this.parse(bytes);
  }

  /** Parses only its last lines, at least this many, and still holds them all. */
  parseEnd(lines: number): void {
    let first = this.#pieces.length;
    for (let found = 0; found < lines && first > 0;) found += this.#pieces[--first]?.lines ?? 0;
    const skipped = this.#pieces.slice(0, first);
    const lastReset = skipped.findLastIndex(({ resets }) => resets);
    this.parse(skipped.slice(Math.max(0, lastReset)).reduce(penAfter, this.#pen));
    for (const { bytes } of this.#pieces.slice(first)) this.parse(bytes);
  }

  #parsePen(): void {
    if (this.#pen) this.parse(this.#pen);
    this.#pen = '';
  }
}
