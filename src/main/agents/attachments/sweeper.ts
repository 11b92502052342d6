// Removes old attachments that no pane uses, closed panes' copies, and the half upload that a crash left.
// A file with no record is taken in again: the database may have lost that record.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { AttachmentId } from '@shared/attachments';
import type { PaneId } from '@shared/ids';
import { tolerate } from '@system/errors';
import type { AttachmentStore } from '../../storage/database/attachment-store';
import { INCOMING, NAMED, PANES, remove, type AttachmentRecords } from './records';

const DAY_MS = 86_400_000;
/** An upload that has been in no draft or message for this long has been forgotten. */
const UNSENT_MS = 7 * DAY_MS;
/** About as long as the providers keep a conversation to resume. */
const SENT_MS = 30 * DAY_MS;
const SWEEP_EVERY_MS = DAY_MS / 4;

export class Sweeper {
  #panes: (() => readonly PaneId[]) | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** `adopt` makes a record for a folder that has none, and says whether there was a file to make it from. */
  constructor(
    private readonly records: AttachmentRecords,
    private readonly store: AttachmentStore,
    private readonly adopt: (id: string) => Promise<boolean>,
  ) {}

  /** Sweeps now, and then every few hours. `panes` gives those that are open, can be reopened, or have their transcripts kept. */
  start(panes: () => readonly PaneId[], report: (error: unknown) => void): void {
    this.#panes = panes;
    const sweep = (): void => void this.sweep(Date.now()).catch(report);
    this.#timer = setInterval(sweep, SWEEP_EVERY_MS);
    sweep();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  /**
   * Does nothing before `start`, which says what is in use. What cannot be removed does not hold up the rest, and the
   * first such error is thrown at the end.
   */
  async sweep(now: number): Promise<void> {
    const [records, panes] = [this.records, this.#panes];
    if (!panes) return;
    const errors: unknown[] = [];
    const discard = (...path: string[]): Promise<unknown> =>
      remove(join(records.folder, ...path)).catch((error: unknown) => errors.push(error));

    for (const name of await this.#namesIn(INCOMING))
      if (!records.arriving.has(join(records.folder, INCOMING, name))) await discard(INCOMING, name);
    for (const name of await this.#namesIn(PANES))
      if (!records.closed && !panes().some((pane) => pane === name)) await discard(PANES, name);

    const names = [...(await this.#namesIn('')), ...(await this.#namesIn(NAMED))];
    const found = new Set(names.filter((name) => AttachmentId.safeParse(name).success));
    await this.#adoptAll(found);
    const roots = [...(await this.#namesIn(PANES)).map((pane) => join(PANES, pane)), ''];
    if (records.closed) return;
    for (const id of new Set([...found, ...records.ids])) {
      await records.inTurn(id, async () => {
        if (records.closed || now < (await this.#expiry(id)) || records.closed) return;
        if (this.store.panesHolding(id).some((pane) => panes().includes(pane))) return;
        records.forget(id);
        for (const root of roots) await Promise.all([discard(root, id), discard(root, NAMED, id)]);
      });
    }
    if (errors.length > 0) throw errors[0];
  }

  async #adoptAll(ids: Iterable<string>): Promise<void> {
    const records = this.records;
    let adopted = false;
    for (const id of ids)
      if (await records.inTurn(id, async () => !records.closed && !records.record(id) && this.adopt(id)))
        adopted = true;
    if (adopted && !records.closed) this.store.restoreUses();
  }

  async #expiry(id: string): Promise<number> {
    const record = this.records.record(id);
    if (record) return Math.max(record.storedMs + UNSENT_MS, (record.usedMs ?? -Infinity) + SENT_MS);
    // Only copies are left, or an empty folder.
    const folders = await Promise.all(
      ['', NAMED].map((root) => stat(join(this.records.folder, root, id)).catch(tolerate(['ENOENT']))),
    );
    return Math.max(...folders.map((folder) => folder?.mtimeMs ?? 0)) + SENT_MS;
  }

  async #namesIn(folder: string): Promise<string[]> {
    return (await readdir(join(this.records.folder, folder)).catch(tolerate(['ENOENT']))) ?? [];
  }
}
