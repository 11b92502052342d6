// One pane's transcript, or one subagent's steps. Changes are announced at once and stored in batches, so reading a
// page or streaming into it costs the same however long it is.
import { setImmediate } from 'node:timers/promises';
import { sortBy } from 'es-toolkit';
import type { PaneId } from '@shared/ids';
import { Signal } from '@shared/signal';
import type { Entry, EntryChange } from '@shared/transcript';
import type { ConversationStore, EntryRange, Thread } from '../../storage/database/conversation-store';
import { WriteBehind } from '../../storage/write-behind';

/** As for a shell's log: a crash loses less than a second. */
const FLUSH_MS = 400;
/** Weeks of work. Older entries are dropped. */
const MAX_ENTRIES = 100_000;
/** What may wait in memory for a full disk. Beyond it, the oldest are dropped. */
const MAX_UNSAVED = 5000;
/** A card has up to 192 KiB of text, and an erasure rewrites this many in one step. */
const BATCH_CARDS = 20;
const ERASED = 'Erased with the shared shell’s output';

function blank(entry: Entry): Entry {
  if (!entry.tool?.shared) return entry;
  const { name, kind, status, shared, exit_code, duration_ms } = entry.tool;
  return { ...entry, text: ERASED, tool: { name, kind, status, shared, exit_code, duration_ms } };
}

export type PageRequest = Partial<Pick<EntryRange, 'before' | 'after' | 'kind'>> & { limit: number };

export class Transcript {
  readonly changed = new Signal<EntryChange>();
  readonly #thread: Thread;
  readonly #kept: number;
  /** Cards up to this id stay blank when they are replaced, so a late report cannot bring back what was erased. */
  #erasedTo = 0;
  readonly #unsaved = new Map<number, { entry: Entry; messageId: string | undefined }>();
  readonly #writer = new WriteBehind(FLUSH_MS, () => this.#write());
  #lastId: number;

  constructor(
    pane: PaneId,
    private readonly store: ConversationStore,
    { subagent, kept } = { subagent: 0, kept: MAX_ENTRIES },
  ) {
    this.#thread = { pane, subagent };
    this.#kept = kept;
    this.#lastId = this.last()?.id ?? 0;
  }

  last(kind?: Entry['kind']): Entry | undefined {
    return this.page({ kind, limit: 1 }).entries[0];
  }

  page(request: PageRequest): { entries: Entry[]; more: boolean } {
    const { before = Number.MAX_SAFE_INTEGER, after = 0, kind, limit } = request;
    const from = request.after === undefined ? 'end' : 'start';
    const stored = this.store.entries(this.#thread, { before, after, kind, limit: limit + 1, from });
    const unsaved = [...this.#unsaved.values()]
      .map(({ entry }) => entry)
      .filter((entry) => entry.id < before && entry.id > after && entry.kind === (kind ?? entry.kind));
    const all = sortBy([...stored.filter(({ id }) => !this.#unsaved.has(id)), ...unsaved], ['id']);
    return { entries: from === 'end' ? all.slice(-limit) : all.slice(0, limit), more: all.length > limit };
  }

  hasMessage(id: string): boolean {
    return (
      [...this.#unsaved.values()].some(({ messageId }) => messageId === id) ||
      this.store.hasMessage(this.#thread.pane, id)
    );
  }

  add(fields: Omit<Entry, 'id' | 'ms'> & { ms?: number }, messageId?: string): Entry {
    const entry = { ...fields, id: ++this.#lastId, ms: fields.ms ?? Date.now() };
    this.#keep(entry, messageId);
    this.changed.emit({ entry });
    return entry;
  }

  /** Blanks the cards that repeat the shared shell. Each time that the disk refuses, `refused` is awaited. */
  async eraseCards(refused: () => Promise<void>): Promise<void> {
    this.#erasedTo = this.last()?.id ?? 0;
    for (let before = this.#erasedTo + 1; ; await setImmediate()) {
      const { entries, more } = this.page({ before, kind: 'tool', limit: BATCH_CARDS });
      for (const entry of entries)
        if (JSON.stringify(entry) !== JSON.stringify(blank(entry))) this.replace(entry);
      while (!this.flush()) await refused();
      if (!more) return;
      before = entries[0]?.id ?? 0;
    }
  }

  /** Entries are never changed in place, so one that has been handed out stays as it was. */
  replace(changed: Entry): Entry {
    const entry = changed.id <= this.#erasedTo ? blank(changed) : changed;
    this.#keep(entry);
    this.changed.emit({ entry });
    return entry;
  }

  append(entry: Entry, text: string): Entry {
    const longer = { ...entry, text: entry.text + text };
    this.#keep(longer);
    this.changed.emit({ id: entry.id, append: text });
    return longer;
  }

  /** False if the disk refused. */
  flush(): boolean {
    return this.#writer.now();
  }

  close(): void {
    this.flush();
    this.#writer.cancel();
  }

  #keep(entry: Entry, messageId = this.#unsaved.get(entry.id)?.messageId): void {
    this.#unsaved.set(entry.id, { entry, messageId });
    if (this.#unsaved.size > MAX_UNSAVED) this.flush();
    const [oldest = 0] = this.#unsaved.keys();
    if (this.#unsaved.size > MAX_UNSAVED) this.#unsaved.delete(oldest);
    this.#writer.soon();
  }

  #write(): boolean {
    const rows = [...this.#unsaved.values()];
    if (rows.length > 0 && !this.store.saveEntries(this.#thread, rows, this.#lastId - this.#kept))
      return false;
    this.#unsaved.clear();
    return true;
  }
}
