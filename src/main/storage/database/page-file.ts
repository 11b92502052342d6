// Reads rows straight from the pages of a SQLite file (https://sqlite.org/fileformat2.html). SQLite itself stops at
// the first bad page, and cannot reach the sound ones below it; its recovery extension is not in better-sqlite3.
// Any page may hold anything, so every read is bounds-checked and no page is followed twice.
import { fstatSync, readSync } from 'node:fs';

/** SQLite's default, which Tandem never changes. It cannot be taken from a header that may be lost. */
const PAGE_BYTES = 4096;
const MAGIC = 'SQLite format 3\0';
/** Places in the file's header, which is the start of page 1. */
const HEADER = { bytes: 100, freeList: 32, userVersion: 60 };
const KIND = { interior: 5, leaf: 13 };
/** How much of a row stays on its leaf. The rest is in a chain of overflow pages. */
const LOCAL = { most: PAGE_BYTES - 35, least: Math.floor(((PAGE_BYTES - 12) * 32) / 255) - 23 };
/** The sizes of the record format's types 0 to 11. Later types are text and blobs. */
const FIXED_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];

export type Value = null | number | string | Buffer;

export interface StoredRow {
  rowid: number;
  /** Bytes that could not be read are zeros. */
  values: Value[];
  /** How many of the values were read whole. */
  whole: number;
}

function varint(bytes: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; ; at++) {
    const byte = bytes.readUInt8(at);
    if (at === start + 8) return [value * 256 + byte, at + 1];
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return [value, at + 1];
  }
}

function valueOf(type: number, bytes: Buffer): Value {
  if (type >= 12) return type % 2 === 1 ? bytes.toString() : bytes;
  if (type === 8 || type === 9) return type - 8;
  if (type === 7) return bytes.readDoubleBE();
  if (type === 6) return Number(bytes.readBigInt64BE());
  return bytes.length > 0 ? bytes.readIntBE(0, bytes.length) : null;
}

/** The first `readBytes` of the record are sound. */
function decode(record: Buffer, readBytes: number): Omit<StoredRow, 'rowid'> {
  const row = { values: [] as Value[], whole: 0 };
  const [headerEnd, firstType] = varint(record, 0);
  let end = headerEnd;
  for (let at = firstType, type; at < headerEnd;) {
    [type, at] = varint(record, at);
    const start = end;
    end += FIXED_BYTES[type] ?? Math.floor((type - 12) / 2);
    row.values.push(valueOf(type, record.subarray(start, end)));
    if (end <= readBytes) row.whole++;
  }
  if (end !== record.length) throw new RangeError('The values do not fill their record.');
  return row;
}

/** Nothing if the bytes make no sense. */
function unlessGarbled<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export class PageFile {
  readonly #count: number;
  /** The pages that a table, a row or the list of free pages has been found to own. */
  readonly #claimed = new Set<number>();

  constructor(private readonly descriptor: number) {
    this.#count = Math.floor(fstatSync(descriptor).size / PAGE_BYTES);
  }

  /** Nothing if the header is lost. */
  get userVersion(): number | undefined {
    return this.#header?.readUInt32BE(HEADER.userVersion);
  }

  /** Claims the free pages, which may still hold deleted rows. False if their list is damaged. */
  claimFreePages(): boolean {
    const header = this.#header;
    if (!header) return false;
    let found = 0;
    for (let trunk = this.#claim(header.readUInt32BE(HEADER.freeList)); trunk;) {
      const leaves = Math.min(trunk.readUInt32BE(4), PAGE_BYTES / 4 - 2);
      for (let index = 0; index < leaves; index++) this.#claimed.add(trunk.readUInt32BE(8 + 4 * index));
      found += 1 + leaves;
      trunk = this.#claim(trunk.readUInt32BE(0));
    }
    return found === header.readUInt32BE(HEADER.freeList + 4);
  }

  /** The rows of the table under this page, with `undefined` wherever some are lost. */
  *rows(root: number): Generator<StoredRow | undefined> {
    const page = this.#claim(root);
    const start = root === 1 ? HEADER.bytes : 0;
    const kind = page?.[start];
    if (!page || (kind !== KIND.leaf && kind !== KIND.interior)) return yield undefined;
    const pointers = start + (kind === KIND.leaf ? 8 : 12);
    const cells = Math.min(page.readUInt16BE(start + 3), (PAGE_BYTES - pointers) / 2);
    for (let index = 0; index < cells; index++) {
      const cell = page.readUInt16BE(pointers + 2 * index);
      if (kind === KIND.leaf) yield unlessGarbled(() => this.#row(page, cell));
      else yield* this.rows(unlessGarbled(() => page.readUInt32BE(cell)) ?? 0);
    }
    if (kind === KIND.interior) yield* this.rows(page.readUInt32BE(start + 8));
  }

  /** The leaves that nothing has claimed, as those below a damaged page are. */
  *strayLeaves(): Generator<number> {
    for (let number = 2; number <= this.#count; number++)
      if (!this.#claimed.has(number) && this.#read(number, 1)[0] === KIND.leaf) yield number;
  }

  /** Forgets every claim, so that the file can be read again. */
  rewind(): void {
    this.#claimed.clear();
  }

  get #header(): Buffer | undefined {
    const header = this.#read(1, HEADER.bytes);
    return header.toString('latin1', 0, MAGIC.length) === MAGIC ? header : undefined;
  }

  #row(leaf: Buffer, cell: number): StoredRow {
    const [length, afterLength] = varint(leaf, cell);
    const [rowid, start] = varint(leaf, afterLength);
    if (length > this.#count * PAGE_BYTES) throw new RangeError('The row is longer than the file.');
    const surplus = LOCAL.least + ((length - LOCAL.least) % (PAGE_BYTES - 4));
    const local = length <= LOCAL.most ? length : surplus <= LOCAL.most ? surplus : LOCAL.least;
    const record = Buffer.alloc(length);
    let read = leaf.copy(record, 0, start, start + local);
    for (let next = read < length ? leaf.readUInt32BE(start + local) : 0; read < length;) {
      const page = this.#claim(next);
      if (!page) break;
      next = page.readUInt32BE(0);
      const isLast = length - read <= PAGE_BYTES - 4;
      if (isLast ? next !== 0 : next === 0 || next > this.#count) break;
      read += page.copy(record, read, 4);
    }
    return { rowid, ...decode(record, read) };
  }

  #claim(number: number): Buffer | undefined {
    if (number < 1 || number > this.#count || this.#claimed.has(number)) return undefined;
    this.#claimed.add(number);
    return this.#read(number, PAGE_BYTES);
  }

  #read(number: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(this.descriptor, bytes, 0, length, (number - 1) * PAGE_BYTES);
    return bytes;
  }
}
