// A PDF page's pieces of text as lines, with what is raised, lowered or struck out in them.
import { type Look, styled } from './look.ts';
import type { Output } from './output.ts';
import type { Piece } from './pdf-piece.ts';

/** Scripts are set at 58% to 80% of their line's size. */
const SCRIPT_SIZE = 0.85;
/** As shares of the line's size: how far off its baseline a script is at least, and how far from its neighbour at most. */
const SCRIPT_SHIFT = 0.06;
const SCRIPT_GAP = 0.5;
const WORDY = /[\p{L}\p{N}]/u;

const isOffLine = (base: Piece, { y }: Piece): boolean =>
  Math.abs(y - base.y) >= base.size * SCRIPT_SHIFT && Math.abs(y - base.y) <= base.size;
const follows = (previous: Piece, { x }: Piece, size: number): boolean =>
  x - previous.x - previous.width <= size * SCRIPT_GAP && x > previous.x;

function shiftOf(base: Piece, previous: Piece, piece: Piece): Look['shift'] {
  const script = piece.level && piece.size <= base.size * SCRIPT_SIZE;
  if (!script || !isOffLine(base, piece) || !follows(previous, piece, base.size)) return 'none';
  return piece.y > base.y ? 'super' : 'sub';
}

export function linesOf(pieces: Piece[], output: Output): string {
  let base: Piece | undefined;
  let previous: Piece | undefined;
  const parts = pieces.map((piece) => {
    let { text } = piece;
    if (text.trim()) {
      const shift = base && previous ? shiftOf(base, previous, piece) : 'none';
      // A tall bracket or sign would make all that follows it seem small.
      if (shift === 'none' && WORDY.test(text)) base = piece;
      previous = piece;
      text = styled(text, { shift, struck: piece.struck }, output);
    }
    if (piece.endsLine) base = undefined;
    return piece.endsLine ? `${text}\n` : text;
  });
  return parts.join('').trim();
}

/** Whether two pieces stand above and below their line, as in a fraction. Lines cannot show that. */
export function hasStacks(pieces: Piece[]): boolean {
  const inked = pieces.filter(({ text, level }) => level && text.trim());
  return inked.some((before, index) => {
    const [first, second] = [inked[index + 1], inked[index + 2]];
    if (!first || !second || !isOffLine(before, first) || !follows(before, first, 2 * before.size))
      return false;
    const apart = Math.abs(first.y - second.y) / before.size;
    const straddles = (first.y - before.y) * (second.y - before.y) < 0 && WORDY.test(first.text);
    return straddles && apart > 0.4 && apart < 2 && Math.abs(first.x - second.x) < before.size;
  });
}
