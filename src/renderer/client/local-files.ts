// Files and folders on the machine of a browser, which tells a page no paths.
import { byFileName, TOOLING_FOLDERS } from '@shared/attachment-names';
import type { FoundFiles, Room } from '@shared/bridge';

type Skipped = FoundFiles['skipped'][number];

export class LocalFolder {
  constructor(
    readonly name: string,
    private readonly walk: () => AsyncIterable<File | Skipped> | Iterable<File | Skipped>,
  ) {}

  /** Lists the folder's files, and stops after the first that does not fit in `room`. */
  async find(room: Room): Promise<{ files: File[]; skipped: Skipped[] }> {
    const found = { files: [] as File[], skipped: [] as Skipped[] };
    let bytes = 0;
    for await (const each of this.walk()) {
      if ('reason' in each) found.skipped.push(each);
      else if (found.files.push(each) > room.files || (bytes += each.size) > room.bytes) break;
    }
    return found;
  }
}

const renamed = (file: File, name: string): File => new File([file], name, { type: file.type });

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (some.length === 0) return children.sort((a, b) => byFileName(a.name, b.name));
    children.push(...some);
  }
}

async function* walkEntry(entry: FileSystemEntry, name: string): AsyncGenerator<File | Skipped> {
  try {
    if (entry.isFile)
      yield renamed(
        await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
        name,
      );
    else
      for (const child of await childrenOf(entry as FileSystemDirectoryEntry)) {
        if (TOOLING_FOLDERS.has(child.name)) yield { name: `${name}/${child.name}`, reason: 'tooling' };
        else yield* walkEntry(child, `${name}/${child.name}`);
      }
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    yield { name, reason: 'unreadable' };
  }
}

/** To be called during the drop, since the browser empties `data` afterwards. */
export function droppedLocally(data: DataTransfer): (File | LocalFolder)[] {
  return Array.from(data.items).flatMap<File | LocalFolder>((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return new LocalFolder(entry.name, () => walkEntry(entry, entry.name));
    return item.getAsFile() ?? [];
  });
}

function* walkChosen(files: readonly File[]): Generator<File | Skipped> {
  let lastSkipped: string | undefined;
  for (const file of files.toSorted((a, b) => byFileName(a.webkitRelativePath, b.webkitRelativePath))) {
    const parts = file.webkitRelativePath.split('/');
    const tooling = parts.findIndex((part, depth) => depth > 0 && TOOLING_FOLDERS.has(part));
    const name = parts.slice(0, tooling + 1).join('/');
    if (tooling < 0) yield renamed(file, file.webkitRelativePath);
    else if (name !== lastSkipped) yield { name: (lastSkipped = name), reason: 'tooling' };
  }
}

/** Through the browser's own dialog. None if the person cancels. */
export async function chooseLocally(kind: 'files' | 'folder'): Promise<(File | LocalFolder)[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: kind === 'folder',
  });
  await new Promise((resolve) => {
    input.addEventListener('change', resolve);
    input.addEventListener('cancel', resolve);
    input.click();
  });
  const files = [...(input.files ?? [])];
  const folder = files[0]?.webkitRelativePath.split('/')[0];
  return folder ? [new LocalFolder(folder, () => walkChosen(files))] : files;
}
