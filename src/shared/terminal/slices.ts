// Cuts output into slices that each parse in a few milliseconds, so that whoever parses them can stop in between.
// Length alone says little: the two bytes of a reset cost as much as a screenful of text.
import { KIB } from '../limits';
import type { Size } from '../size';

/** How long to go on parsing: too short for someone typing elsewhere to notice, and stopping costs a flood nothing. */
export const TURN_MS = 5;
/** What a terminal gives in one read. */
const SLICE_BYTES = 4 * KIB;
/** The cells that a slice's sequences may rewrite. At xterm's slowest, which is a repeat, they take 10 ms. */
const SLICE_CELLS = 40_000;
/** A reset costs this many cells more than its screen has, for making new buffers. */
const OVERHEAD_CELLS = 2000;

const [ESC, ZERO, SEMICOLON, BRACKET] = [0x1b, 0x30, 0x3b, 0x5b];
/** The final bytes of the commonest sequences, none of which touches more than one row. */
const [MOVE_CURSOR, ERASE_LINE, SGR] = [0x48, 0x4b, 0x6d];
/** UTF-8 spells the C1 controls as this byte and one below `C1_END`. */
const [C1_LEAD, C1_END] = [0xc2, 0xa0];

/** The first slice of some output, which may end anywhere, even inside a character. */
export function firstSliceLength(bytes: Uint8Array, { rows, cols }: Size): number {
  const end = Math.min(bytes.length, SLICE_BYTES);
  let sequencesLeft = Math.ceil(SLICE_CELLS / (rows * cols + OVERHEAD_CELLS));
  for (let at = 0; at < end; at++) {
    const byte = bytes[at];
    const costly = byte === ESC ? !isCheap(bytes, at) : byte === C1_LEAD && (bytes[at + 1] ?? 0) < C1_END;
    if (costly && sequencesLeft-- === 0) return at;
  }
  return end;
}

function isCheap(bytes: Uint8Array, escape: number): boolean {
  if (bytes[escape + 1] !== BRACKET) return false;
  let at = escape + 2;
  let byte = bytes[at] ?? 0;
  while (byte >= ZERO && byte <= SEMICOLON) byte = bytes[++at] ?? 0;
  return byte === SGR || byte === ERASE_LINE || byte === MOVE_CURSOR;
}
