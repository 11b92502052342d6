// Reading a file of /proc off the event loop. Such a file reports no size, so Node's `readFile` makes two 64 KiB buffers
// for it. Over a table of hundreds of processes, collecting those stalled every pane.
import { close, open, read } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { promisify } from 'node:util';

const [openFile, readInto, closeFile] = [promisify(open), promisify(read), promisify(close)];
/** Holds most environments in one read. */
const CHUNK_BYTES = 16 * 1024;
/** Enough for the reads that one batch of the process table has under way. */
const CHUNKS_KEPT = 64;
const spare: Buffer[] = [];

export async function readProcFile(path: string): Promise<string> {
  const file = await openFile(path, 'r');
  const chunk = spare.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
  const decoder = new StringDecoder();
  try {
    for (let text = ''; ;) {
      const { bytesRead } = await readInto(file, chunk, 0, CHUNK_BYTES, null);
      if (bytesRead === 0) return text + decoder.end();
      text += decoder.write(chunk.subarray(0, bytesRead));
    }
  } finally {
    if (spare.length < CHUNKS_KEPT) spare.push(chunk);
    await closeFile(file);
  }
}
