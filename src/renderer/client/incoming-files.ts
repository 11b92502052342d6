// The files in a paste, a drop or a choice.
import type { Client } from './client';
import { droppedLocally, type LocalFolder } from './local-files';

/** The path of a file or folder on disk, or else one that only the page can read. */
export type Incoming = string | File | LocalFolder;
type Paths = Pick<Client, 'pathOf'>;

/** What the browser calls every image on the clipboard. */
const UNNAMED = /^image(\.\w+)$/;
let last = { time: '', count: 0 };

/** Short, so that a tile has room for the part that differs. */
export function pastedName(extension: string, now: Date): string {
  const time = now.toTimeString().slice(0, 8).replaceAll(':', '.');
  last = { time, count: time === last.time ? last.count + 1 : 1 };
  return `Pasted ${time}${last.count > 1 ? ` (${last.count})` : ''}${extension}`;
}

export function incoming(files: Iterable<File>, client: Paths): (string | File)[] {
  return Array.from(files, (file) => client.pathOf(file) || file);
}

export function droppedFiles(data: DataTransfer, client: Paths & Pick<Client, 'sharesDisk'>): Incoming[] {
  return client.sharesDisk ? incoming(data.files, client) : droppedLocally(data);
}

/** None if it is text. A spreadsheet copies a picture with its text, and a file manager a name with its file. */
export function pastedFiles(data: DataTransfer | null, client: Paths): (string | File)[] {
  const files = incoming(data?.files ?? [], client);
  if (data?.getData('text/plain').trim()) return files.filter((file) => typeof file === 'string');
  return files.map((file) => {
    if (typeof file === 'string') return file;
    const extension = UNNAMED.exec(file.name)?.[1];
    return extension ? new File([file], pastedName(extension, new Date()), { type: file.type }) : file;
  });
}
