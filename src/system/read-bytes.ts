// Reads a small file that the person may have replaced with anything.
import { readFileSync, statSync } from 'node:fs';
import { MIB } from '@shared/limits';
import { unless } from './errors';

/** Hundreds of times any real settings file, and still quick to parse on the main thread. */
const FILE_BYTES = MIB;

/** Undefined when there is no such file. */
export function readBytes(path: string): Buffer | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > FILE_BYTES) throw new Error(`it is larger than ${FILE_BYTES / MIB} MiB`);
  // An editor that saves by renaming may have just taken it away.
  return unless(['ENOENT'], () => readFileSync(path));
}
