// The layout of the attachments folder, and each attachment's record. Storing and sweeping share it, and take turns.
import { rm } from 'node:fs/promises';
import type { AttachmentRecord, AttachmentStore } from '../../storage/database/attachment-store';

/** Beside a folder for each SHA-256: copies under their own names, panes' own copies, and uploads under way. */
export const NAMED = 'named';
export const PANES = 'panes';
export const INCOMING = 'incoming';
export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };

export const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

export class AttachmentRecords {
  /** The paths of the uploads that are under way. */
  readonly arriving = new Set<string>();
  readonly #busy = new Map<string, Promise<unknown>>();
  #loaded: Map<string, AttachmentRecord> | undefined;
  #closed = false;

  constructor(
    readonly folder: string,
    private readonly store: AttachmentStore,
  ) {}

  get closed(): boolean {
    return this.#closed;
  }

  get ids(): string[] {
    return [...this.#records.keys()];
  }

  record(id: string): AttachmentRecord | undefined {
    return this.#records.get(id);
  }

  save(record: AttachmentRecord): void {
    if (this.#closed) return;
    this.#records.set(record.id, record);
    this.store.save(record);
  }

  forget(id: string): void {
    this.#records.delete(id);
    this.store.delete(id);
  }

  /** Runs `work` after all earlier work on that attachment, so that storing, copying and sweeping it never overlap. */
  inTurn<T>(id: string, work: () => Promise<T>): Promise<T> {
    const result = (this.#busy.get(id) ?? Promise.resolve()).then(work);
    const settled: Promise<unknown> = Promise.allSettled([result]).then(
      () => this.#busy.get(id) === settled && this.#busy.delete(id),
    );
    this.#busy.set(id, settled);
    return result;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#busy.values());
  }

  get #records(): Map<string, AttachmentRecord> {
    return (this.#loaded ??= new Map(this.store.all().map((record) => [record.id, record])));
  }
}
