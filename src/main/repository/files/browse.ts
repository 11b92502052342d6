// Lists folders and reads the start of files, for a person to look at.
import { constants } from 'node:fs';
import { open, opendir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Excerpt, FolderEntry } from '@shared/api/panels';
import { RequestError } from '@shared/errors';
import { errorCode, tolerate } from '@system/errors';
import { bytesToText } from '@system/text';

/** Each is a row in the page, and nobody reads more of them. */
export const FOLDER_ENTRIES = 2000;
/** Nearly any source file, and little enough to lay out at once. */
export const PREVIEW_BYTES = 128 * 1024;
/** The ways in which a path that was just listed may turn out to lead nowhere. */
export const UNREACHABLE = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM', 'ENAMETOOLONG'];

const CAUSES: Readonly<Record<string, string>> = {
  ENOTDIR: 'it is not a folder, or not in one',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  ELOOP: 'its links go in a circle',
};
const byName = new Intl.Collator('en', { numeric: true });

export const withoutText = (kind: Excerpt['kind']): Excerpt => ({ kind, text: '', cut: false });

/** Turns the system's refusal into a sentence. */
export async function reading<T>(path: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined || error instanceof RequestError) throw error;
    if (code === 'ENOENT') throw new RequestError(404, `There is nothing at "${path}".`);
    throw new RequestError(409, `"${path}" cannot be read: ${CAUSES[code] ?? code}.`);
  }
}

/** Folders come first. A link counts as what it leads to. */
export function listFolder(folder: string): Promise<{ entries: FolderEntry[]; cut: boolean }> {
  return reading(folder, async () => {
    const entries: FolderEntry[] = [];
    let cut = false;
    for await (const entry of await opendir(folder)) {
      if (entry.name === '.git') continue;
      cut = entries.length === FOLDER_ENTRIES;
      if (cut) break;
      const path = join(folder, entry.name);
      const target = entry.isSymbolicLink() ? await stat(path).catch(tolerate(UNREACHABLE)) : entry;
      const kind = target?.isDirectory() ? 'folder' : target?.isFile() ? 'file' : 'special';
      entries.push({ name: entry.name, path, kind });
    }
    const rank = ({ kind }: FolderEntry): number => Number(kind !== 'folder');
    return { entries: entries.toSorted((a, b) => rank(a) - rank(b) || byName.compare(a.name, b.name)), cut };
  });
}

export function previewFile(path: string): Promise<Excerpt> {
  return reading(path, async () => {
    // Merely opening a device can act on it, and opening a pipe releases its writer.
    if (!(await stat(path)).isFile()) return withoutText('special');
    // It may have been replaced by either since.
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      if (!(await file.stat()).isFile()) return withoutText('special');
      const { buffer, bytesRead } = await file.read(Buffer.alloc(PREVIEW_BYTES + 1));
      const bytes = buffer.subarray(0, Math.min(bytesRead, PREVIEW_BYTES));
      const cut = bytesRead > PREVIEW_BYTES;
      const text = bytesToText(bytes, { cut })?.text;
      return text === undefined || text.includes('\0') ? withoutText('binary') : { kind: 'text', text, cut };
    } finally {
      await file.close();
    }
  });
}
