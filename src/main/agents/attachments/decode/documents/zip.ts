// Reads single entries of a zip file on disk, counting what they inflate to. fflate's readers need the whole file
// in memory or go through it in order, and a document's parts must be read in the order that they refer to each other.
import { pipeline, Readable } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import { MIB } from './output.ts';
import type { Source } from './source.ts';
import { DAMAGED, ENCRYPTED, INFLATED_BYTES, TOO_INFLATED, Unreadable } from './unreadable.ts';

/** Room for about 80,000 entries. A zip with more is no document. */
const DIRECTORY_BYTES = 8 * MIB;
const CHUNK_BYTES = 64 * 1024;
/** The end record, its longest comment, and the Zip64 locator before it. */
const END_BYTES = 22 + 0xffff + 20;
/** Stands in a 32-bit field whose value is in a Zip64 record. */
const WIDE = 0xffffffff;
const STORED = 0;

interface Entry {
  encrypted: boolean;
  method: number;
  crc: number;
  packedBytes: number;
  offset: number;
}

async function readDirectory(source: Source): Promise<Buffer> {
  const tail = await source.tail(END_BYTES);
  const end = tail.lastIndexOf('PK\x05\x06');
  if (end < 0) throw new RangeError('The zip has no end record');
  let [length, start] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
  if (length === WIDE || start === WIDE) {
    const record = await source.read(Number(tail.readBigUInt64LE(end - 12)), 56);
    [length, start] = [Number(record.readBigUInt64LE(40)), Number(record.readBigUInt64LE(48))];
  }
  return source.read(start, length > DIRECTORY_BYTES ? 0 : length);
}

function zip64Fields(extra: Buffer): Buffer {
  let at = 0;
  while (extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  return extra.subarray(at + 4);
}

/** Office ignores case in the names of parts, and some writers use backslashes. */
const key = (name: string): string => name.replaceAll('\\', '/').toLowerCase();

function readEntries(directory: Buffer): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (let rest = directory; rest.toString('latin1', 0, 4) === 'PK\x01\x02';) {
    const nameEnd = 46 + rest.readUInt16LE(28);
    const extraEnd = nameEnd + rest.readUInt16LE(30);
    let widened = 0;
    const [, packedBytes = 0, offset = 0] = [24, 20, 42].map((at) => {
      const value = rest.readUInt32LE(at);
      if (value !== WIDE) return value;
      return Number(zip64Fields(rest.subarray(nameEnd, extraEnd)).readBigUInt64LE(8 * widened++));
    });
    entries.set(key(rest.toString('utf8', 46, nameEnd)), {
      encrypted: (rest.readUInt16LE(8) & 1) === 1,
      method: rest.readUInt16LE(10),
      crc: rest.readUInt32LE(16),
      packedBytes,
      offset,
    });
    rest = rest.subarray(extraEnd + rest.readUInt16LE(32));
  }
  return entries;
}

export class Zip {
  readonly #source: Source;
  readonly #entries: Map<string, Entry>;
  /** How many more bytes its entries may inflate to. */
  #room: number;

  private constructor(source: Source, entries: Map<string, Entry>, room: number) {
    this.#room = room;
    this.#source = source;
    this.#entries = entries;
  }

  /** Undefined when its directory is missing or broken. */
  static async open(source: Source, room = INFLATED_BYTES): Promise<Zip | undefined> {
    try {
      return new Zip(source, readEntries(await readDirectory(source)), room);
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  has(name: string): boolean {
    return this.#entries.has(key(name));
  }

  async *read(name: string): AsyncGenerator<Buffer> {
    const entry = this.#entries.get(key(name));
    if (!entry) throw new Unreadable(DAMAGED);
    if (entry.encrypted) throw new Unreadable(ENCRYPTED);
    const packed = this.#packed(entry);
    // A fault in either stream also ends the loop below, which reports it.
    const chunks: AsyncIterable<Buffer> =
      entry.method === STORED
        ? packed
        : pipeline(Readable.from(packed), createInflateRaw({ chunkSize: CHUNK_BYTES }), () => {});
    let crc = 0;
    try {
      for await (const chunk of chunks) {
        this.#room -= chunk.length;
        if (this.#room < 0) throw new Unreadable(TOO_INFLATED);
        crc = crc32(chunk, crc);
        yield chunk;
      }
    } catch (error) {
      throw (error as NodeJS.ErrnoException).code?.startsWith('Z_') ? new Unreadable(DAMAGED) : error;
    }
    if (crc !== entry.crc) throw new Unreadable(DAMAGED);
  }

  async *#packed({ offset, packedBytes }: Entry): AsyncGenerator<Buffer> {
    const header = await this.#source.read(offset, 30);
    if (header.length < 30 || offset + packedBytes > this.#source.size) throw new Unreadable(DAMAGED);
    const start = offset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
    for (let done = 0; done < packedBytes; done += CHUNK_BYTES) {
      yield await this.#source.read(start + done, Math.min(CHUNK_BYTES, packedBytes - done));
    }
  }
}
