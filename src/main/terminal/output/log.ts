// A shell's output, addressed by an offset that only grows. New bytes gather in memory and are stored in batches.
// Of a flood only the newest are, until it is over, since the rest would be dropped again at once. With no store, all
// that is kept stays in memory.
import type { ShellId } from '@shared/ids';
import { KIB, LOG_BYTES, MIB } from '@shared/limits';
import { freeBytes } from '@system/free-bytes';
import { type Hole, type LogStore, PAGE_BYTES } from '../../storage/database/log-store';
import { WriteBehind } from '../../storage/write-behind';

/** The most output that a crash can lose, leaving time for the write itself within one second. */
const FLUSH_MS = 400;
/** More than this since the last batch is a flood. */
const FLOOD_BYTES = 2 * MIB;
/** What is then stored at a time: a few milliseconds' work, and about what 5,000 lines of scrollback hold. */
const BATCH_BYTES = 512 * KIB;
/** The pause between the batches that store the rest afterwards. */
const BACKFILL_MS = 20;

const pageAt = (offset: number): number => Math.floor(offset / PAGE_BYTES);

export class ShellLog {
  /** Pages with bytes not yet stored. */
  readonly #unsaved = new Map<number, Buffer>();
  /** The last page as it was stored, which output that trickles adds to again after every batch. */
  #recent: { index: number; page: WeakRef<Buffer> } | undefined;
  readonly #firstStored: number;
  readonly #lastStored: number;
  #holes: Hole[] | undefined;
  #erasedTo: number;
  #end: number;
  /** The end at the last batch. */
  #batchedTo: number;
  #flooding = false;
  readonly #writer = new WriteBehind(FLUSH_MS, (waitedMs) => this.#storeBatch(waitedMs));

  constructor(
    private readonly id: ShellId,
    private readonly store: LogStore | undefined,
  ) {
    const { start, end } = store?.extent(id) ?? { start: 0, end: 0 };
    this.#firstStored = start;
    this.#lastStored = end;
    this.#erasedTo = store?.erasedTo(id) ?? 0;
    this.#end = this.#batchedTo = Math.max(end, this.#erasedTo);
  }

  /** The oldest offset still kept. */
  get start(): number {
    return Math.max(this.#firstStored, this.#erasedTo, this.#end - LOG_BYTES);
  }

  /** Where the log last began afresh: 0, or its end when it was erased. */
  get erasedTo(): number {
    return this.#erasedTo;
  }

  get end(): number {
    return this.#end;
  }

  /** What a crash in a flood, or damage, lost before this run. What this run has not stored yet is in memory. */
  get holes(): readonly Hole[] {
    return (this.#holes ??= this.store?.holes(this.id).filter(({ to }) => to < this.#lastStored) ?? []);
  }

  /** Its last batch left some of a flood unstored. */
  get flooding(): boolean {
    return this.#flooding;
  }

  append(bytes: Buffer): void {
    for (let done = 0; done < bytes.length;) {
      const copied = bytes.copy(this.#lastPage(), this.#end % PAGE_BYTES, done);
      done += copied;
      this.#end += copied;
    }
    if (this.store) this.#writer.soon();
  }

  /** The bytes from `from` up to `to`, both between `start` and `end`. A hole reads as NULs, which terminals ignore. */
  read(from: number, to: number): Buffer {
    const bytes = Buffer.alloc(to - from);
    for (let at = from; at < to; at = (pageAt(at) + 1) * PAGE_BYTES) {
      const page = this.#unsaved.get(pageAt(at)) ?? this.store?.page(this.id, pageAt(at));
      if (page && at % PAGE_BYTES < page.length) page.copy(bytes, at - from, at % PAGE_BYTES);
    }
    return bytes;
  }

  /** False if the disk refused; the bytes are then kept and tried again. `always` is for what is stored alongside. */
  flush(always = false): boolean {
    this.#flooding = false;
    return this.#writer.now(() => this.#write(0, always));
  }

  /** Drops every byte, and the checkpoint with them. Offsets go on from where they are. */
  erase(): void {
    this.#unsaved.clear();
    this.#recent = undefined;
    this.#erasedTo = this.#end;
    this.store?.erase(this.id, this.#end);
  }

  /** Stops the timer. Whatever was not flushed is not stored. */
  close(): void {
    this.#writer.cancel();
  }

  /** What is stored always reaches the end, so a crash keeps the newest. The hole before it is filled afterwards. */
  #storeBatch(waitedMs: number): boolean {
    const flood = this.#end - this.#batchedTo > (FLOOD_BYTES * waitedMs) / FLUSH_MS;
    const owed = [...this.#unsaved.keys()].filter((page) => page < pageAt(this.#batchedTo));
    const newest = flood ? pageAt(this.#end) : Math.max(0, ...owed);
    this.#flooding = flood;
    if (!this.#write(newest - BATCH_BYTES / PAGE_BYTES, false)) return false;
    if (this.#unsaved.size > 0) this.#writer.soon(flood ? FLUSH_MS : BACKFILL_MS);
    return true;
  }

  #write(firstPage: number, always: boolean): boolean {
    if (!this.store || (this.#unsaved.size === 0 && !always)) return true;
    const pages = [...this.#unsaved]
      .filter(([page]) => page >= firstPage)
      .map(([page, data]): [number, Buffer] => [page, data.subarray(0, this.#end - page * PAGE_BYTES)]);
    if (!this.store.write(this.id, pages, pageAt(this.start))) return false;
    this.#batchedTo = this.#end;
    const index = pageAt(this.#end);
    const last = this.#unsaved.get(index);
    if (last) this.#recent = { index, page: new WeakRef(last) };
    for (const [page, data] of pages) {
      this.#unsaved.delete(page);
      if (page !== index) freeBytes(data);
    }
    return true;
  }

  #lastPage(): Buffer {
    const index = pageAt(this.#end);
    const existing = this.#unsaved.get(index);
    if (existing) return existing;
    const page = (this.#recent?.index === index && this.#recent.page.deref()) || this.#makePage(index);
    this.#unsaved.set(index, page);
    return page;
  }

  /** With what is stored of it. */
  #makePage(index: number): Buffer {
    // Making a buffer costs more than filling one, so the page that has just been dropped is used again.
    const dropped = pageAt(this.start) - 1;
    const page = this.#unsaved.get(dropped)?.fill(0) ?? Buffer.alloc(PAGE_BYTES);
    if (this.#end % PAGE_BYTES > 0) this.store?.page(this.id, index)?.copy(page);
    // While the disk refuses an erasure, the stored page still has what was erased.
    page.fill(0, 0, Math.max(0, this.#erasedTo - index * PAGE_BYTES));
    this.#unsaved.delete(dropped);
    return page;
  }
}
