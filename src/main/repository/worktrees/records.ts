// The list of the worktrees that Tandem made, each with the ten ports that are its own for its life.
import { hash, randomBytes } from 'node:crypto';
import { createServer } from 'node:net';
import { sep } from 'node:path';
import { range } from 'es-toolkit';
import type { Worktree } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { panesIn } from '@shared/layout';
import { WORKTREE_PORTS } from '@shared/project';
import { Signal } from '@shared/signal';
import { errorCode } from '@system/errors';
import type { Store } from '../../storage/database/store';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import { realPath } from './folders';

/** Above the ports that servers use by default, and below those that systems give to outgoing connections. */
const FIRST_PORT = 20_000;
export const MAX_WORKTREES = 1000;

function isTaken(port: number, host: string): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer((socket) => socket.destroy());
    probe.once('error', (error) =>
      resolve(errorCode(error) === 'EADDRINUSE' || errorCode(error) === 'EACCES'),
    );
    probe.listen({ port, host }, () => probe.close(() => resolve(false)));
  });
}

export class WorktreeRecords {
  /** A worktree has gone for good. */
  readonly deleted = new Signal<WorktreeRecord>();
  readonly #all: WorktreeRecord[];
  /** First ports that are being tried, or are promised to a worktree that is being made. */
  readonly #reserved = new Set<number>();

  constructor(
    private readonly store: Store,
    private readonly changed: Signal,
  ) {
    this.#all = store.worktrees.all();
    // Format 6 knew a worktree only by its pane, and so does a database that has lost a part.
    for (const { id, worktree } of store.blocks.panes()) {
      const [port] =
        worktree && !this.#all.some(({ path }) => path === worktree.path)
          ? this.#freePorts(worktree.path)
          : [];
      if (!worktree || !port) continue;
      const workspaceId =
        store.workspaces.all().find((workspace) => panesIn(workspace).includes(id))?.id ?? null;
      const repository = this.around(worktree.repository)?.repository ?? worktree.repository;
      this.add({
        ...worktree,
        repository,
        ownsBranch: true,
        base: null,
        baseCommit: null,
        workspaceId,
        port,
        setUp: { state: 'none' },
      });
    }
  }

  /** Oldest first, without those that have been discarded. */
  get all(): readonly WorktreeRecord[] {
    return this.#all.filter(({ setUp, discarded }) => !setUp.making && !discarded);
  }

  /** Those that are being made, or were when Tandem stopped. */
  get unfinished(): readonly WorktreeRecord[] {
    return this.#all.filter(({ setUp }) => setUp.making);
  }

  /** These keep their folders' names and their ports. */
  get discarded(): readonly WorktreeRecord[] {
    return this.#all.filter(({ discarded }) => discarded);
  }

  get(id: string): WorktreeRecord {
    const record = this.#all.find((candidate) => candidate.id === id);
    if (!record) throw new RequestError(404, `There is no worktree ${id}.`);
    if (record.discarded) throw new RequestError(409, `The worktree ${record.path} has been discarded.`);
    return record;
  }

  /** The worktree that a directory is in, going by its name alone. */
  around(directory: string): WorktreeRecord | undefined {
    return this.#all.findLast(
      ({ path, discarded }) =>
        !discarded && directory.startsWith(path) && (directory[path.length] ?? sep) === sep,
    );
  }

  /** The same for a directory that may be named through a link, as /tmp is on macOS, or in another case. */
  holding(directory: string): WorktreeRecord | undefined {
    return this.#all.length > 0 ? this.around(realPath(directory)) : undefined;
  }

  /** What a process that starts in this directory is told of its worktree. */
  variablesIn(directory: string): Record<string, string> {
    const record = this.holding(directory);
    return record
      ? { TANDEM_ROOT: record.repository, TANDEM_BRANCH: record.branch, TANDEM_PORT: String(record.port) }
      : {};
  }

  /** Lends `work` ten ports on which nothing listens. They stay taken only if it adds a record with them. */
  async withPorts<T>(path: string, work: (port: number) => Promise<T>): Promise<T> {
    for (const port of this.#freePorts(path)) {
      this.#reserved.add(port);
      try {
        const probes = range(port, port + WORKTREE_PORTS).flatMap((one) => [
          isTaken(one, '127.0.0.1'),
          isTaken(one, '::1'),
        ]);
        if (!(await Promise.all(probes)).includes(true)) return await work(port);
      } finally {
        this.#reserved.delete(port);
      }
    }
    throw new RequestError(
      409,
      `No ports are left for a worktree, since there are ${this.#all.length}; remove one first.`,
    );
  }

  add(
    fields: Pick<
      WorktreeRecord,
      keyof Worktree | 'ownsBranch' | 'base' | 'baseCommit' | 'workspaceId' | 'port' | 'setUp'
    >,
  ): WorktreeRecord {
    // Short, because people type it after `tandem worktrees`.
    const id = randomBytes(4).toString('hex');
    const record: WorktreeRecord = {
      ...fields,
      id,
      services: [],
      checks: [],
      effort: { worked_ms: 0 },
      pullRequest: null,
      landed: null,
      discarded: null,
    };
    this.#all.push(record);
    this.update(record, {});
    return record;
  }

  update(record: WorktreeRecord, changes: Partial<WorktreeRecord>): void {
    Object.assign(record, changes);
    if (this.#all.includes(record)) this.store.worktrees.save(record);
    this.changed.emit();
  }

  delete(record: WorktreeRecord): void {
    if (this.#all.includes(record)) this.#all.splice(this.#all.indexOf(record), 1);
    this.store.worktrees.delete(record.id);
    this.deleted.emit(record);
    this.changed.emit();
  }

  /** The search starts at a place that depends on the path, so that two Tandems on one machine seldom meet. */
  *#freePorts(path: string): Generator<number> {
    const start = hash('sha256', path, 'buffer').readUInt32BE();
    for (let step = 0; step < MAX_WORKTREES; step++) {
      const port = FIRST_PORT + ((start + step) % MAX_WORKTREES) * WORKTREE_PORTS;
      if (!this.#reserved.has(port) && !this.#all.some((record) => record.port === port)) yield port;
    }
  }
}
