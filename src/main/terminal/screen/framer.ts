/**
 * Cuts a shell's output only between whole characters and whole escape sequences, so that a snapshot
 * never falls inside one. An introducer abandons whatever came before it, which is why looking at
 * the last one in a chunk is enough.
 */
import { isUtf8 } from 'node:buffer';

/**
 * In bytes. Titles, links and marks are far shorter. Images and clipboard contents are not, and pass
 * through unfinished: they leave nothing on the screen that a snapshot would need.
 */
export const MAX_HELD_BYTES = 8 * 1024;

const BEL = 0x07;
const CAN = 0x18;
const SUB = 0x1a;
const ESC = 0x1b;
const DEL = 0x7f;
/** UTF-8 spells the C1 controls as this byte and then their own code, which is 0x40 above their ESC form's. */
const C1_LEAD = 0xc2;
const C1_OFFSET = 0x40;

/** The stages of xterm's parser that differ in what ends them. */
type Stage = 'escape' | 'intermediate' | 'csi' | 'osc' | 'sos' | 'dcs' | 'apc' | 'payload';

const OPENED_BY = new Map<number, Stage>([
  [0x5b, 'csi'], // [
  [0x5d, 'osc'], // ]
  [0x50, 'dcs'], // P
  [0x5f, 'apc'], // _
  [0x58, 'sos'], // X
  [0x5e, 'sos'], // ^
]);

const NOTHING: Buffer = Buffer.alloc(0);

export class Framer {
  private held = NOTHING;

  /** Returns what is now whole, which may be a part of `chunk` itself, and holds back the rest. */
  push(chunk: Buffer): Buffer {
    const bytes = this.held.length > 0 ? Buffer.concat([this.held, chunk]) : chunk;
    const end = endOfWholeSequences(bytes, endOfWholeCharacters(bytes));
    if (end === bytes.length) {
      this.held = NOTHING;
      return bytes;
    }
    // A copy, so as not to keep a large chunk alive or see it reused.
    this.held = Buffer.from(bytes.subarray(end));
    return bytes.subarray(0, end);
  }

  get heldBytes(): number {
    return this.held.length;
  }

  /** Gives up what is held, for when no more output will come. */
  flush(): Buffer {
    const { held } = this;
    this.held = NOTHING;
    return held;
  }
}

/** How many bytes a character that starts with this one has. */
function characterLength(lead: number): number {
  if (lead < 0xc0 || lead > 0xf7) return 1;
  return lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

function endOfWholeCharacters(bytes: Buffer): number {
  for (let at = bytes.length - 1; at >= Math.max(0, bytes.length - 3); at--) {
    const byte = bytes[at] ?? 0;
    const continues = (byte & 0xc0) === 0x80;
    if (!continues) return at + characterLength(byte) > bytes.length ? at : bytes.length;
  }
  return bytes.length;
}

/** Steps back more than once because an unfinished ESC may be what ends the string before it. */
function endOfWholeSequences(bytes: Buffer, limit: number): number {
  const floor = Math.max(0, bytes.length - MAX_HELD_BYTES);
  let end = limit;
  for (;;) {
    const start = lastIntroducer(bytes, floor, end);
    if (start < 0 || isFinished(bytes, start, end)) return end;
    end = start;
  }
}

function lastIntroducer(bytes: Buffer, floor: number, end: number): number {
  if (end <= floor) return -1;
  const escape = bytes.lastIndexOf(ESC, end - 1);
  const from = Math.max(escape, floor);
  const tail = bytes.subarray(from, end);
  for (let at = tail.lastIndexOf(C1_LEAD); at >= 0; at = at > 0 ? tail.lastIndexOf(C1_LEAD, at - 1) : -1) {
    if (OPENED_BY.has((tail[at + 1] ?? 0) - C1_OFFSET)) return from + at;
  }
  return escape >= floor ? escape : -1;
}

function isFinished(bytes: Buffer, start: number, end: number): boolean {
  const escaped = bytes[start] === ESC;
  let stage = escaped ? 'escape' : OPENED_BY.get((bytes[start + 1] ?? 0) - C1_OFFSET);
  for (let at = start + (escaped ? 1 : 2); stage && at < end; at++) {
    const byte = bytes[at] ?? 0;
    if (byte <= DEL) stage = afterAscii(stage, byte);
    else if (endsAtNonAscii(stage, bytes, at)) return true;
  }
  return !stage;
}

function afterAscii(stage: Stage, byte: number): Stage | undefined {
  if (byte === CAN || byte === SUB || (byte === BEL && stage === 'osc')) return undefined;
  if (byte < 0x20 || byte === DEL) return stage;
  switch (stage) {
    case 'escape':
      return byte < 0x30 ? 'intermediate' : OPENED_BY.get(byte);
    case 'intermediate':
      return byte < 0x30 ? stage : undefined;
    case 'csi':
      return byte < 0x40 ? stage : undefined;
    case 'dcs':
      return byte < 0x40 ? stage : 'payload';
    case 'apc':
      return byte < 0x30 ? stage : 'payload';
    default:
      return stage;
  }
}

/** A C1 control ends anything, and other characters anything but a payload. Invalid bytes never reach the parser. */
function endsAtNonAscii(stage: Stage, bytes: Buffer, at: number): boolean {
  const lead = bytes[at] ?? 0;
  if (lead === C1_LEAD && ((bytes[at + 1] ?? 0) & 0xe0) === 0x80) return true;
  return stage !== 'osc' && stage !== 'payload' && isUtf8(bytes.subarray(at, at + characterLength(lead)));
}

/** Leaves out the rest of a character that a slice of output starts in. */
export function fromCharacterStart(bytes: Buffer): Buffer {
  let start = 0;
  while (start < 3 && ((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
  return bytes.subarray(start);
}
