// Compresses the rows of a scrollback where xterm keeps them. A row's cells take 12 bytes each, blank or not, and a
// tenth of that once compressed. A row that xterm asks for is made again, cell for cell, so nothing else can tell.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { freeBytes } from '../free-bytes';
import type { CoreLine } from './core-row';

/** The texts of cells that have several code points, and the attributes of those with a link or an underline. */
type Extras = Record<'_combined' | '_extendedAttrs', object>;
type Line = CoreLine & Extras & { length: number; _isWrapped: boolean };
type LineClass = new (cols: number) => Line;

export interface CoreLines {
  length: number;
  maxLength: number;
  isFull: boolean;
  _array: (Line | PackedRow | undefined)[];
  _getCyclicIndex(index: number): number;
  get: (this: CoreLines, index: number) => CoreLine;
  recycle: (this: CoreLines) => Line | PackedRow;
}

/** The cells of several rows, which compress far better together. */
interface Block {
  packed: Uint8Array;
  bytes: number;
  Line: LineClass;
}

const WORDS_IN_CELL = 3;

/** Rows are read in order, so the next is nearly always in the same block. */
let lastRead: { block: Block; words: Uint32Array } | undefined;

function wordsOf(block: Block): Uint32Array {
  if (lastRead?.block !== block) {
    // With one byte to spare, the result is a single buffer of its own.
    const { buffer, byteOffset } = inflateRawSync(block.packed, { chunkSize: Math.max(64, block.bytes + 1) });
    lastRead = {
      block,
      words: new Uint32Array(buffer, byteOffset, block.bytes / Uint32Array.BYTES_PER_ELEMENT),
    };
  }
  return lastRead.words;
}

class PackedRow {
  readonly isWrapped: boolean;
  private readonly cols: number;
  private readonly extras: Extras | undefined;

  constructor(
    { isWrapped, length, _combined, _extendedAttrs }: Line,
    readonly block: Block,
    private readonly firstWord: number,
  ) {
    this.isWrapped = isWrapped;
    this.cols = length;
    const plain = Object.keys(_combined).length + Object.keys(_extendedAttrs).length === 0;
    this.extras = plain ? undefined : { _combined, _extendedAttrs };
  }

  /** For reading only, since it shares its cells' memory with the rest of the block. */
  borrow(): Line {
    const line = Object.assign(new this.block.Line(0), this.extras);
    line._data = wordsOf(this.block).subarray(this.firstWord, this.firstWord + this.cols * WORDS_IN_CELL);
    line.length = this.cols;
    line._isWrapped = this.isWrapped;
    return line;
  }

  unpack(): Line {
    const line = this.borrow();
    line._data = line._data.slice();
    return line;
  }
}

let unpacking = false;

/** These two methods are the only ones by which xterm reaches a row. The rest only move rows about. */
function unpackOnDemand(lists: CoreLines): void {
  if (unpacking) return;
  unpacking = true;
  const { recycle } = lists;
  lists.get = function (index): CoreLine {
    const at = this._getCyclicIndex(index);
    const row = this._array[at];
    return row instanceof PackedRow ? (this._array[at] = row.unpack()) : (row as Line);
  };
  // The caller overwrites the whole row.
  lists.recycle = function (): Line {
    const row = recycle.call(this);
    if (!(row instanceof PackedRow)) return row;
    return (this._array[this._getCyclicIndex(this.length - 1)] = new row.block.Line(0));
  };
}

/** Packs the oldest `count` rows that are not packed yet, of the first `history`. False if there are not so many. */
export function packRows(lines: CoreLines, history: number, count: number): boolean {
  const rows = new Map<number, Line>();
  for (let index = 0; index < history && rows.size < count; index++) {
    const at = lines._getCyclicIndex(index);
    const row = lines._array[at];
    if (row && !(row instanceof PackedRow)) rows.set(at, row);
  }
  const [first] = rows.values();
  if (!first || rows.size < count) return false;
  unpackOnDemand(Object.getPrototypeOf(lines) as CoreLines);
  const cells = Buffer.concat(
    Array.from(
      rows.values(),
      ({ _data: words }) => new Uint8Array(words.buffer, words.byteOffset, words.byteLength),
    ),
  );
  // A copy, since the result is part of a larger buffer.
  const packed = new Uint8Array(deflateRawSync(cells, { level: 1 }));
  const block = { packed, bytes: cells.length, Line: first.constructor as LineClass };
  let firstWord = 0;
  for (const [at, row] of rows) {
    lines._array[at] = new PackedRow(row, block, firstWord);
    firstWord += row._data.length;
    freeBytes(row._data);
  }
  freeBytes(cells);
  return true;
}

/** xterm keeps the rows that were erased or trimmed until new ones take their places. */
export function releaseDroppedRows(lines: CoreLines): void {
  for (let index = lines.length; index < lines.maxLength; index++)
    lines._array[lines._getCyclicIndex(index)] = undefined;
}

/** A row to read, which stays packed if it is. */
export function peekRow(lines: CoreLines, index: number): CoreLine {
  const row = lines._array[lines._getCyclicIndex(index)];
  return row instanceof PackedRow ? row.borrow() : (row as Line);
}

export function isWrappedAt(lines: CoreLines, index: number): boolean {
  return lines._array[lines._getCyclicIndex(index)]?.isWrapped ?? false;
}
