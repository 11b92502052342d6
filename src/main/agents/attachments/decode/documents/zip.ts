// Reads single entries of a zip file on disk with yauzl, and adds what it leaves to its user: checksums, and a limit
// on what the entries inflate to.
import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader, type ZipFile } from 'yauzl';
import { MIB } from './output.ts';
import type { Source } from './source.ts';
import { DAMAGED, ENCRYPTED, INFLATED_BYTES, TOO_INFLATED, Unreadable } from './unreadable.ts';

/** Room for about 80,000 entries. A zip with more is no document. */
const DIRECTORY_BYTES = 8 * MIB;
/** An entry's record in the directory, before its name, extra fields and comment. */
const RECORD_BYTES = 46;
/** The end record, before its comment. */
const END_BYTES = 22;
const READ_AHEAD_BYTES = 64 * 1024;

class SourceReader extends RandomAccessReader {
  #held: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };

  constructor(private readonly source: Source) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.source.chunks(start, end), { objectMode: false });
  }

  /** yauzl reads twice for each entry of the directory, which takes seconds in a large archive unless it is read ahead. */
  override read(
    into: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, count?: number) => void,
  ): void {
    this.#readAhead(position, length).then((bytes) => done(null, bytes.copy(into, offset)), done);
  }

  async #readAhead(position: number, length: number): Promise<Buffer> {
    if (position < this.#held.start || position + length > this.#held.start + this.#held.bytes.length)
      this.#held = { start: position, bytes: await this.source.read(position, length + READ_AHEAD_BYTES) };
    return this.#held.bytes.subarray(position - this.#held.start).subarray(0, length);
  }
}

/** yauzl refuses bytes after the end record, which Office accepts and a careless web server adds. */
async function lengthOf(source: Source): Promise<number> {
  const tail = await source.tail(END_BYTES + 0xffff);
  const end = tail.lastIndexOf('PK\x05\x06', -END_BYTES);
  return end < 0 ? 0 : source.size - tail.length + end + END_BYTES + tail.readUInt16LE(end + END_BYTES - 2);
}

/** Any error of yauzl or zlib is the file's fault, and one of a system call is the machine's. */
const isMachineFault = (error: unknown): boolean => error instanceof Error && 'syscall' in error;

/** Office ignores case in the names of parts, and some writers use backslashes. */
const key = (name: string): string => name.replaceAll('\\', '/').toLowerCase();

async function entriesOf(file: ZipFile): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  let bytes = 0;
  for await (const entry of file.eachEntry()) {
    bytes += RECORD_BYTES + entry.fileNameLength + entry.extraFieldLength + entry.fileCommentLength;
    if (bytes > DIRECTORY_BYTES) return new Map();
    entries.set(key(entry.fileNameRaw.toString()), entry);
  }
  return entries;
}

export class Zip {
  readonly #file: ZipFile;
  readonly #entries: Map<string, Entry>;
  /** How many more bytes its entries may inflate to. */
  #room: number;

  private constructor(file: ZipFile, entries: Map<string, Entry>, room: number) {
    this.#file = file;
    this.#entries = entries;
    this.#room = room;
  }

  /** Undefined when its directory is missing or broken. */
  static async open(source: Source, room = INFLATED_BYTES): Promise<Zip | undefined> {
    // Nothing is unpacked to disk, so no name is unsafe. Stated sizes are not believed at all.
    const options = { autoClose: false, decodeStrings: false, validateEntrySizes: false };
    try {
      const file = await fromRandomAccessReaderPromise(
        new SourceReader(source),
        await lengthOf(source),
        options,
      );
      return new Zip(file, await entriesOf(file), room);
    } catch (error) {
      if (isMachineFault(error)) throw error;
      return undefined;
    }
  }

  has(name: string): boolean {
    return this.#entries.has(key(name));
  }

  async *read(name: string): AsyncGenerator<Buffer> {
    const entry = this.#entries.get(key(name));
    if (!entry) throw new Unreadable(DAMAGED);
    if (entry.isEncrypted()) throw new Unreadable(ENCRYPTED);
    let crc = 0;
    try {
      for await (const chunk of (await this.#file.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
        this.#room -= chunk.length;
        if (this.#room < 0) throw new Unreadable(TOO_INFLATED);
        crc = crc32(chunk, crc);
        yield chunk;
      }
    } catch (error) {
      throw error instanceof Unreadable || isMachineFault(error) ? error : new Unreadable(DAMAGED);
    }
    if (crc !== entry.crc32) throw new Unreadable(DAMAGED);
  }
}
