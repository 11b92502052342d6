// Tells when a file may have changed. It watches folders, because editors save by replacing the file,
// and a watch on the file itself would stay with the old one.
import { existsSync, type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { linkChain } from '@system/replace-file';

/** A save can be several steps, between which the file is empty or missing. This outlasts them, unnoticed. */
const SETTLE_MS = 100;

export class FileWatcher {
  #watches: FSWatcher[] = [];
  #settling: NodeJS.Timeout | undefined;

  constructor(
    private readonly path: string,
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#arm();
  }

  close(): void {
    clearTimeout(this.#settling);
    for (const one of this.#watches.splice(0)) one.close();
  }

  /** Done again after each change, since a link may now lead elsewhere. */
  #arm(): void {
    this.close();
    try {
      for (const path of linkChain(this.path)) this.#watch(path);
    } catch (error) {
      this.onError(error);
    }
  }

  /** Where the folder is missing, waits for it to appear in its own parent. */
  #watch(path: string): void {
    const folder = dirname(path);
    if (folder !== path && !existsSync(folder)) return this.#watch(folder);
    // An event that names the folder says that the folder itself was moved or deleted.
    const names = [basename(path), basename(folder)];
    const watcher = watch(folder, { persistent: false }, (_event, name) => {
      if (name === null || names.includes(name)) this.#settle();
    });
    this.#watches.push(watcher.on('error', this.onError));
  }

  #settle(): void {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#arm();
      this.onChange();
    }, SETTLE_MS).unref();
  }
}
