// Reads and replaces an agent's config, which may be a link into the person's dotfiles.
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { linkChain, replaceUserFile } from '@system/replace-file';
import { bytesToText, type FileText, textToBytes, UTF8 } from '@system/text';
import { Unreadable } from './format';

/** Empty when there is no such file. */
export function readConfig(path: string): FileText {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Unreadable('it is not a regular file');
  const bytes = stats ? readFileSync(path) : Buffer.alloc(0);
  const file = bytesToText(bytes);
  // The agents read only UTF-8, so an entry in another encoding would not work, and converting could spoil the rest.
  if (file?.encoding !== UTF8 || !textToBytes(file.text, file).equals(bytes))
    throw new Unreadable('it is not saved as UTF-8, which the agent needs');
  return file;
}

/** Writes whole or not at all, and only if the file still holds `old`: a running agent saves to it too. */
export function replaceConfig(path: string, old: FileText, text: string): void {
  mkdirSync(dirname(linkChain(path).at(-1) ?? path), { recursive: true, mode: 0o700 });
  replaceUserFile(path, textToBytes(text, old), () => {
    if (readConfig(path).text !== old.text)
      throw new Error('another program has just changed it, so try again');
  });
}
