// The git branch of a directory, read from the repository's HEAD file and followed as it changes. Git itself is not
// run: that would be slow, and a repository's config can make it run other programs.
import { existsSync, type FSWatcher, readFileSync, statSync, watch } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { NO_SUCH_PATH, unless } from '@system/errors';

const UNREADABLE = [...NO_SUCH_PATH, 'EISDIR', 'EACCES', 'EPERM', 'EIO'];
/** The system's limits on watches. Without one, the branch is still read again whenever its pane prints. */
const NO_MORE_WATCHES = ['ENOSPC', 'EMFILE'];

const read = (path: string): string => unless(UNREADABLE, () => readFileSync(path, 'utf8')) ?? '';

export function gitFolderOf(directory: string): string | undefined {
  for (let folder = directory; ; folder = dirname(folder)) {
    const dotGit = join(folder, '.git');
    const kind = unless(UNREADABLE, () => statSync(dotGit));
    // In a worktree or submodule it is a file that names the folder.
    const linked = kind?.isFile() ? /^gitdir: (.+)/.exec(read(dotGit))?.[1] : undefined;
    if (linked) return resolve(folder, linked.trim());
    if (kind?.isDirectory() && existsSync(join(dotGit, 'HEAD'))) return dotGit;
    if (folder === dirname(folder)) return undefined;
  }
}

/** A detached HEAD gives its short commit id. */
export function branchIn(gitFolder: string): string | null {
  const [, branch, commit] =
    /^(?:ref: refs\/heads\/(.+)|([\da-f]{7})[\da-f]+)/.exec(read(join(gitFolder, 'HEAD'))) ?? [];
  // With the reftable format HEAD holds only this placeholder.
  return branch === '.invalid' ? null : (branch?.trim() ?? commit ?? null);
}

export class HeadWatchers {
  readonly #watchers = new Map<string, FSWatcher>();

  constructor(private readonly onChange: (gitFolder: string) => void) {}

  /** Watches these git folders and no others. */
  follow(gitFolders: ReadonlySet<string>): void {
    for (const folder of this.#watchers.keys()) if (!gitFolders.has(folder)) this.#drop(folder);
    for (const folder of gitFolders) {
      if (this.#watchers.has(folder)) continue;
      // Git replaces HEAD by renaming, so it is the folder that is watched.
      const watcher = unless([...UNREADABLE, ...NO_MORE_WATCHES], () =>
        watch(folder, (_event, name) => name === 'HEAD' && this.onChange(folder)),
      );
      if (watcher)
        this.#watchers.set(
          folder,
          watcher.on('error', () => this.#drop(folder)),
        );
    }
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }
}
