// Removes old attachments, closed panes' copies, and what a crash left: half an upload, or a folder with no record.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { AttachmentId } from '@shared/attachments';
import { tolerate } from '../platform/errors';
import { INCOMING, NAMED, PANES, remove, type Shelf } from './shelf';

const DAY_MS = 86_400_000;
/** A draft that has lain this long has been forgotten. */
const UNSENT_MS = 7 * DAY_MS;
/** About as long as the providers keep a conversation to resume. */
const SENT_MS = 30 * DAY_MS;
const SWEEP_EVERY_MS = DAY_MS / 4;

export class Sweeper {
  readonly #shelf: Shelf;
  #timer: NodeJS.Timeout | undefined;

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
  }

  /** Sweeps now, and then every few hours. */
  start(openPanes: () => readonly string[], report: (error: unknown) => void): void {
    const sweep = (): void => void this.sweep(Date.now(), openPanes).catch(report);
    this.#timer = setInterval(sweep, SWEEP_EVERY_MS);
    sweep();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  /** What cannot be removed does not hold up the rest, and the first such error is thrown at the end. */
  async sweep(now: number, openPanes: () => readonly string[]): Promise<void> {
    const shelf = this.#shelf;
    const errors: unknown[] = [];
    const discard = (...path: string[]): Promise<unknown> =>
      remove(join(shelf.folder, ...path)).catch((error: unknown) => errors.push(error));

    for (const name of await this.#namesIn(INCOMING))
      if (!shelf.arriving.has(join(shelf.folder, INCOMING, name))) await discard(INCOMING, name);
    for (const pane of await this.#namesIn(PANES))
      if (!shelf.closed && !openPanes().includes(pane)) await discard(PANES, pane);

    const names = [...(await this.#namesIn('')), ...(await this.#namesIn(NAMED))];
    const found = names.filter((name) => AttachmentId.safeParse(name).success);
    const roots = [...(await this.#namesIn(PANES)).map((pane) => join(PANES, pane)), ''];
    if (shelf.closed) return;
    for (const id of new Set([...found, ...shelf.ids])) {
      await shelf.inTurn(id, async () => {
        if (shelf.closed || now < this.#expiry(id)) return;
        shelf.forget(id);
        for (const root of roots) await Promise.all([discard(root, id), discard(root, NAMED, id)]);
      });
    }
    if (errors.length > 0) throw errors[0];
  }

  #expiry(id: string): number {
    const { storedMs = 0, usedMs = null } = this.#shelf.record(id) ?? {};
    return Math.max(storedMs + UNSENT_MS, usedMs === null ? 0 : usedMs + SENT_MS);
  }

  async #namesIn(folder: string): Promise<string[]> {
    return (await readdir(join(this.#shelf.folder, folder)).catch(tolerate(['ENOENT']))) ?? [];
  }
}
