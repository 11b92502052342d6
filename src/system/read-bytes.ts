// Reads a small file that the person may have replaced with anything.
import { readFileSync, statSync } from 'node:fs';
import { MIB } from '@shared/limits';

/** Hundreds of times any real settings file, and still quick to parse on the main thread. */
const FILE_BYTES = MIB;

/** Undefined when there is no such file. */
export function readBytes(path: string): Buffer | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > FILE_BYTES) throw new Error(`it is larger than ${FILE_BYTES / MIB} MiB`);
  try {
    return readFileSync(path);
  } catch (error) {
    // An editor that saves by renaming has just taken it away.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
