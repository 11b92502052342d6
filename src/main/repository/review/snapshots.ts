// Records what a checkout's files are, as a git tree, and compares two such records. The index is a copy, and new objects
// go in a folder of Tandem's own, so the repository is not written to and nothing here can be pushed.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import { type Change, type Changes, REVIEWED_FILES } from '@shared/api/review';
import { listNames } from '@shared/api/worktrees';
import { MIB } from '@shared/limits';
import { tolerate } from '@system/errors';
import { replaceFile } from '@system/replace-file';
import { UNREACHABLE } from '../files/browse';
import { DIFFED_BYTES, LOOKING } from '../git/diff';
import type { Git } from '../git/git';
import { stageNames, withIndexCopy } from '../git/index-copy';
import { pathIn, readable } from '../git/raw-names';
import type { Checkout } from '../git/repository';

/** A larger file is recorded only by its size and time. It is also the largest image that is shown. */
export const RECORDED_BYTES = 8 * MIB;
/** More than this is a folder that should have been ignored. */
export const UNTRACKED_FILES = 5000;
/** Starts what is recorded in place of a large file. */
export const STAND_IN = '\0A file that was too large to record';
const WRITING = [
  ...LOOKING,
  ...['core.splitIndex=false', 'core.safecrlf=false', 'core.hooksPath=/dev/null'].flatMap((setting) => [
    '-c',
    setting,
  ]),
];

export interface Snapshot {
  tree: string;
  /** What it leaves out. */
  note?: string | undefined;
}

export class Snapshots {
  /** It reads the snapshots' objects as well as the repository's. */
  readonly git: Git;

  /** `folder` is where the objects go. With `heedsConfig`, `status.showUntrackedFiles=no` leaves untracked files out. */
  constructor(
    git: Git,
    readonly checkout: Checkout,
    private readonly folder: string,
    private readonly heedsConfig: boolean,
  ) {
    this.git = git.with({ GIT_OBJECT_DIRECTORY: folder });
  }

  /** It must be awaited before `git` is used. */
  async prepare(): Promise<void> {
    await mkdir(join(this.folder, 'info'), { recursive: true, mode: 0o700 });
    // In quotes, a path may hold anything.
    const quoted = `"${join(this.checkout.commonFolder, 'objects').replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
    const [file, text] = [join(this.folder, 'info/alternates'), `${quoted}\n`];
    if ((await readFile(file, 'utf8').catch(tolerate(['ENOENT']))) !== text) replaceFile(file, text);
  }

  take(): Promise<Snapshot> {
    const { path: top, gitFolder } = this.checkout;
    return withIndexCopy(
      this.git,
      gitFolder,
      join(this.folder, 'info', `index-${randomUUID()}`),
      async (git) => {
        const [modified, { untracked, note }] = await Promise.all([
          git.raw.names(top, [...LOOKING, 'diff-files', '-z', '--name-only', '--ignore-submodules=none']),
          this.#untracked(git),
        ]);
        const names = uniq([...modified, ...untracked]);
        const all = await Promise.all(
          names.map((name) => lstat(pathIn(top, name)).catch(tolerate(UNREACHABLE))),
        );
        const small: string[] = [];
        for (const [at, name] of names.entries()) {
          const stats = all[at];
          if (stats?.isFile() && stats.size > RECORDED_BYTES) {
            const text = `${STAND_IN} ${stats.size} ${stats.mtimeMs}`;
            const id = await git.run(top, ['hash-object', '-w', '--stdin'], text);
            const adding = [...WRITING, 'update-index', '--add', '--replace', '-z', '--index-info'];
            await git.raw.run(top, adding, `100644 ${id}\t${name}\0`);
          } else if (!name.endsWith('/')) small.push(name);
        }
        await stageNames(git, top, small, WRITING);
        const inner = names.filter(
          (name, at) => all[at]?.isDirectory() && existsSync(pathIn(top, `${name}/.git`)),
        );
        const unshown =
          inner.length > 0 &&
          `${listNames(inner.map(readable))}: the files of a repository inside this one are not shown. Review it from a pane there.`;
        const tree = await git.run(top, [...WRITING, 'write-tree']);
        return { tree, note: [note, unshown].filter(Boolean).join(' ') || undefined };
      },
    );
  }

  async compare(from: string, to: string): Promise<Changes> {
    const flags = [
      '-r',
      '-z',
      '--find-renames',
      '--raw',
      '--numstat',
      '--no-abbrev',
      '--no-ext-diff',
      '--no-textconv',
    ];
    const fields = (
      await this.git.run(this.checkout.path, [
        '-c',
        `core.bigFileThreshold=${DIFFED_BYTES}`,
        'diff-tree',
        ...flags,
        from,
        to,
      ])
    )
      .split('\0')
      .toReversed();
    const next = (): string => fields.pop() ?? '';
    const version = (mode = '', id = ''): string | undefined =>
      /^0+$/.test(id) ? undefined : `${mode} ${id}`;
    const files: Change[] = [];
    while (fields.at(-1)?.startsWith(':')) {
      const [oldMode, mode, oldId, id, status] = next().slice(1).split(' ');
      const former = status?.startsWith('R') ? next() : undefined;
      files.push({ name: next(), former, before: version(oldMode, oldId), after: version(mode, id) });
    }
    // The counts follow, in the same order. A rename's two names have fields of their own.
    for (const file of files) {
      const [added, removed] = next().split('\t');
      if (file.former !== undefined) fields.length -= 2;
      if (added !== '-') file.lines = { added: Number(added), removed: Number(removed) };
    }
    return { files: files.slice(0, REVIEWED_FILES), more_files: Math.max(0, files.length - REVIEWED_FILES) };
  }

  async #untracked(git: Git): Promise<{ untracked: string[]; note?: string }> {
    const { path: top } = this.checkout;
    // People who keep their home folder in git set this, and all of their private files are untracked there.
    if (
      this.heedsConfig &&
      /^(no|false)$/i.test((await git.attempt(top, ['config', 'status.showUntrackedFiles'])).output)
    )
      return { untracked: [], note: "Untracked files are left out, as this repository's config asks." };
    const found = await git.raw.names(top, [...LOOKING, 'ls-files', '-z', '--others', '--exclude-standard']);
    if (found.length <= UNTRACKED_FILES) return { untracked: found };
    return {
      untracked: [],
      note: `Its ${found.length.toLocaleString('en')} untracked files are left out. Add what is generated to .gitignore.`,
    };
  }
}
