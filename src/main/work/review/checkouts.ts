// The checkouts that panes are in, each with its snapshots and with what the person has seen of it.
import { hash } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Change, REVIEWED_FILES } from '@shared/api/review';
import { LOCAL } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { tolerate } from '@system/errors';
import type { Git } from '../../repository/git/git';
import { checkoutAround } from '../../repository/git/repository';
import { Snapshots } from '../../repository/review/snapshots';
import { realPath } from '../../repository/worktrees/folders';
import type { WorktreeRecords } from '../../repository/worktrees/records';
import type { Common } from '../../storage/common';
import type { ReviewRecord } from '../../storage/database/review-store';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import { folderGone } from '../../workspace/panes/folders';
import type { Pane } from '../../workspace/panes/pane';

export interface CheckoutsOptions extends Common<'system' | 'store' | 'dataFolder'> {
  git: Git;
  worktreeRecords: WorktreeRecords;
}

/** A snapshot's objects go when no snapshot has had them for this long. Git touches each one that is used again. */
const KEPT_MS = 30 * 86_400_000;
const LISTED_KEPT = 5 * REVIEWED_FILES;

export class Checkouts {
  readonly #snapshots = new Map<string, Promise<Snapshots>>();
  readonly #records = new Map<string, ReviewRecord>();
  /** Oldest first. */
  readonly #listed = new Set<string>();
  readonly #folder: string;

  constructor(private readonly options: CheckoutsOptions) {
    this.#folder = join(options.dataFolder, 'snapshots');
    options.worktreeRecords.deleted.on(({ path }) => {
      this.#snapshots.delete(path);
      this.#records.delete(path);
      options.store.reviews.forget(path);
      rmSync(this.#folderOf(path), { recursive: true, force: true });
    });
    this.#prune().catch(console.error);
  }

  /** The top folder of a pane's checkout, if it is in one on this machine. It runs no git. */
  find({ record }: Pane): string | undefined {
    const start = record.worktree?.path ?? record.agentCwd ?? record.cwd;
    if (record.connection !== LOCAL || !this.options.system.isDirectory(start)) return undefined;
    for (let folder = realPath(start); ; folder = dirname(folder)) {
      if (existsSync(join(folder, '.git'))) return folder;
      if (dirname(folder) === folder) return undefined;
    }
  }

  topOf(pane: Pane): string {
    const top = this.find(pane);
    if (top) return top;
    const { connection, cwd } = pane.record;
    if (connection !== LOCAL) throw new RequestError(409, 'Only a checkout on this machine can be reviewed.');
    throw this.options.system.isDirectory(cwd)
      ? new RequestError(409, `${cwd} is not in a git repository.`)
      : folderGone(cwd);
  }

  worktreeAt(top: string): WorktreeRecord | undefined {
    return this.options.worktreeRecords.all.find(({ path }) => path === top);
  }

  async snapshotsOf(top: string): Promise<Snapshots> {
    const { git } = this.options;
    const known = await this.#snapshots.get(top)?.catch(() => undefined);
    // Another checkout may have been made in the same place.
    const made =
      known && existsSync(known.checkout.gitFolder)
        ? Promise.resolve(known)
        : checkoutAround(git, top).then(
            (checkout) => new Snapshots(git, checkout, this.#folderOf(top), !this.worktreeAt(top)),
          );
    this.#snapshots.set(top, made);
    await (await made).prepare();
    return made;
  }

  recordOf(top: string): ReviewRecord {
    const record = this.#records.get(top) ?? this.options.store.reviews.of(top);
    this.#records.set(top, record);
    return record;
  }

  update(top: string, changes: Partial<ReviewRecord>): void {
    if (this.options.store.database.open)
      this.options.store.reviews.save(Object.assign(this.recordOf(top), changes));
  }

  noteListed(top: string, files: readonly Change[]): void {
    for (const { name, before, after } of files) {
      const key = [top, name, before, after].join('\0');
      this.#listed.delete(key);
      this.#listed.add(key);
    }
    for (const key of this.#listed) {
      if (this.#listed.size <= LISTED_KEPT) break;
      this.#listed.delete(key);
    }
  }

  /** Whether a review has lately had this change. Any other pair of ids could reach into the repository's history. */
  wasListed(top: string, { name, before, after }: Change): boolean {
    return this.#listed.has([top, name, before, after].join('\0'));
  }

  #folderOf(top: string): string {
    return join(this.#folder, hash('sha256', top).slice(0, 16));
  }

  async #prune(): Promise<void> {
    const entries = await readdir(this.#folder, { recursive: true, withFileTypes: true }).catch(
      tolerate(['ENOENT', 'ENOTDIR']),
    );
    for (const entry of entries ?? []) {
      const path = join(entry.parentPath, entry.name);
      const stats = entry.isFile() ? await lstat(path).catch(tolerate(['ENOENT'])) : undefined;
      if (stats && Date.now() - stats.ctimeMs > KEPT_MS) await rm(path, { force: true });
    }
  }
}
