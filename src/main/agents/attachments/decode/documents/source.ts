// An open file that is read in ranges, so that its size does not decide the memory used.
import type { FileHandle } from 'node:fs/promises';

const CHUNK_BYTES = 64 * 1024;

export class Source {
  constructor(
    private readonly handle: FileHandle,
    readonly size: number,
  ) {}

  /** Shorter than `length` where the file ends first. */
  async read(start: number, length: number): Promise<Buffer> {
    const buffer = Buffer.alloc(Math.max(0, Math.min(length, this.size - start)));
    let filled = 0;
    while (filled < buffer.length) {
      const { bytesRead } = await this.handle.read(buffer, filled, buffer.length - filled, start + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return buffer.subarray(0, filled);
  }

  async *chunks(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < Math.min(end, this.size); at += CHUNK_BYTES)
      yield await this.read(at, Math.min(CHUNK_BYTES, end - at));
  }

  tail(length: number): Promise<Buffer> {
    return this.read(Math.max(0, this.size - length), length);
  }
}
