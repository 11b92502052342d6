// Renames a file or a folder, which Windows refuses while any program has the target or a part of the folder open.
import { renameSync } from 'node:fs';
import { errorCode } from './errors';

/** A virus scanner, an indexer or a reader of Tandem's own lets go within this time. The wait holds up the process. */
const BUSY_MS = 1000;
const PAUSE_MS = 10;
const BUSY = new Set<unknown>(['EPERM', 'EACCES', 'EBUSY']);

export function renameWhenFree(from: string, to: string): void {
  const giveUp = performance.now() + BUSY_MS;
  for (;;) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (process.platform !== 'win32' || !BUSY.has(errorCode(error)) || !(error instanceof Error))
        throw error;
      if (performance.now() > giveUp) {
        error.message = `another program may have it open: ${error.message}`;
        throw error;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}
