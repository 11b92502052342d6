// Copies an extension's folder. The copy has no links, so nothing outside it can change what runs.
import { copyFile, mkdir, readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { RequestError } from '@shared/errors';
import { MIB } from '@shared/limits';
import { tolerate } from '@system/errors';
import { isWithin } from '@system/paths';

/** Room for a few packages of its own. More is a whole project, chosen by mistake. */
const FOLDER_BYTES = 64 * MIB;
const FOLDER_ENTRIES = 5000;

interface Entry {
  /** From the top of the folder. */
  name: string;
  /** Absent for a folder. */
  file?: string;
}

/** All is checked before anything is written. */
async function survey(top: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  let bytes = 0;
  const tooBig = (limit: string): RequestError =>
    new RequestError(413, `The folder holds more than ${limit}; install one with only the built extension.`);

  async function visit(folder: string, prefix: string, above: readonly string[]): Promise<void> {
    for (const child of await readdir(folder)) {
      if (child === '.git') continue;
      const name = join(prefix, child);
      const path = await realpath(join(folder, child)).catch(tolerate(['ENOENT', 'ELOOP']));
      if (!path) throw new RequestError(400, `The link "${name}" leads nowhere.`);
      if (!isWithin(top, path)) throw new RequestError(400, `The link "${name}" leads out of the folder.`);
      if (above.includes(path))
        throw new RequestError(400, `The link "${name}" leads to a folder that holds it.`);
      const stats = await stat(path);
      if (!stats.isFile() && !stats.isDirectory())
        throw new RequestError(400, `"${name}" is neither a file nor a folder.`);
      entries.push(stats.isFile() ? { name, file: path } : { name });
      if (entries.length > FOLDER_ENTRIES) throw tooBig(`${FOLDER_ENTRIES} files`);
      if (stats.isDirectory()) await visit(path, name, [...above, path]);
      else if ((bytes += stats.size) > FOLDER_BYTES) throw tooBig(`${FOLDER_BYTES / MIB} MiB`);
    }
  }

  await visit(top, '', [top]);
  return entries;
}

/** `from` has no links in its own path. */
export async function copyFolder(from: string, to: string): Promise<void> {
  const entries = await survey(from);
  await mkdir(to, { recursive: true });
  for (const { name, file } of entries) await (file ? copyFile(file, join(to, name)) : mkdir(join(to, name)));
}
