// A job's output file, addressed by an offset that only grows: one that another program writes, or Tandem's own.
import { closeSync, constants, openSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { JOB_TAIL_CHARS } from '@shared/api/jobs';
import { messageOf } from '@shared/errors';
import { LOG_BYTES } from '@shared/limits';
import type { Size } from '@shared/size';
import { NO_SUCH_PATH, unless } from '@system/errors';
import { fromCharacterStart } from '../../terminal/screen/framer';

/** A job has no terminal. This is the one imagined for output that moves the cursor all the same. */
export const JOB_SIZE: Size = { rows: 25, cols: 200 };
/** A full file drops its older half, so that trimming is rare. */
const KEPT_BYTES = LOG_BYTES / 2;
const GONE = [...NO_SUCH_PATH, 'EACCES', 'EPERM', 'EISDIR', 'ESPIPE'];
const LINE_FEED = 0x0a;

export class OutputFile {
  /** The offset of the file's first byte. */
  start = 0;
  readonly erasedTo = 0;
  /** Why some output was lost. */
  error: string | undefined;

  constructor(readonly path: string) {}

  get end(): number {
    return unless(GONE, () => statSync(this.path).size) ?? 0;
  }

  read(from: number, to: number): Buffer {
    const bytes = Buffer.alloc(Math.max(0, to - from));
    const count = unless(GONE, () => {
      // Something may have put a pipe in the file's place, and opening that would block.
      const descriptor = openSync(this.path, constants.O_RDONLY | constants.O_NONBLOCK);
      try {
        return readSync(descriptor, bytes, 0, bytes.length, from - this.start);
      } finally {
        closeSync(descriptor);
      }
    });
    return bytes.subarray(0, count ?? 0);
  }

  /** Whole characters up to the end. An offset beyond that means that the file was begun again. */
  tail(wanted: number): { text: string; from: number; size: number } {
    const { start, end } = this;
    const first = Math.max(wanted > end ? 0 : wanted, start, end - JOB_TAIL_CHARS);
    const read = this.read(first, end);
    const bytes = first === wanted ? read : fromCharacterStart(read);
    const decoder = new StringDecoder();
    const text = decoder.write(bytes);
    const unfinished = decoder.end() === '' ? 0 : bytes.length - bytes.findLastIndex((byte) => byte >= 0xc0);
    return { text, from: first + read.length - bytes.length, size: first + read.length - unfinished };
  }

  /** The job is forgotten. Another program's file is left to that program. */
  discard(): void {}
}

export class Spool extends OutputFile {
  #end = 0;
  #lineFeeds = 0;
  #midLine = false;
  #discarded = false;

  constructor(path: string) {
    super(path);
    this.#write(Buffer.alloc(0), 'wx');
  }

  override get end(): number {
    return this.#end;
  }

  get lines(): number {
    return this.#lineFeeds + Number(this.#midLine);
  }

  /** Gives whether the bytes filled the file. A disk that refuses loses output, and stops no job. */
  append(bytes: Buffer): boolean {
    if (this.#discarded) return false;
    for (let at = 0; at < bytes.length; at++) if (bytes[at] === LINE_FEED) this.#lineFeeds++;
    this.#midLine = bytes.at(-1) !== LINE_FEED;
    const full = this.#end - this.start + bytes.length > LOG_BYTES;
    try {
      if (full) this.#trim();
      this.#write(bytes, 'a');
      this.#end += bytes.length;
      // The person has the file's path, and may have emptied or deleted it.
      this.start = Math.max(this.start, this.#end - super.end);
    } catch (error) {
      this.error = messageOf(error);
      this.#end = this.start + super.end;
    }
    return full;
  }

  override discard(): void {
    this.#discarded = true;
    unless(['EBUSY', ...GONE], () => rmSync(this.path, { force: true }));
  }

  #trim(): void {
    const kept = this.read(this.#end - KEPT_BYTES, this.#end);
    this.start = this.#end - kept.length;
    this.#write(kept, 'w');
  }

  #write(bytes: Buffer, flag: string): void {
    writeFileSync(this.path, bytes, { flag, mode: 0o600 });
  }
}
