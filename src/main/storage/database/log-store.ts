// Logs, in fixed pages so that an offset is found by division, and each shell's checkpoint. Erasing a log, or deleting
// its block, only parts it from the block. Its pages are then swept, which for many full logs takes seconds.
import type { ShellId } from '@shared/ids';
import { KIB } from '@shared/limits';
import { Signal } from '@shared/signal';
import type { Size } from '@shared/size';
import { unless } from '@system/errors';
import { type Database, STORAGE_FAULT, type Sweeper } from './database';
import { TableStore } from './table-store';

/** The last page is rewritten at each flush, so smaller suits typing; larger suits floods. Part of the format. */
export const PAGE_BYTES = 32 * KIB;
/** What is deleted in one piece: under a millisecond's work. */
const SWEPT_PAGES = 4;
/** The id of the log of the block `@id`. */
const LOG = '(SELECT id FROM logs WHERE block_id = @id)';

/** A screen as it was at one offset of its log. With the log after it, it gives the screen at the end. */
export interface Checkpoint extends Size {
  offset: number;
  snapshot: Buffer;
}

/** Offsets whose bytes were lost. */
export interface Hole {
  from: number;
  to: number;
}

export class LogStore extends TableStore {
  /** Inside the transaction that stores a log up to its end, for what must be stored with it. */
  readonly writing = new Signal<ShellId>();

  constructor(database: Database) {
    super(database);
    database.addSweeper(() => this.#nextToSweep());
  }

  /** The offsets between which pages are stored. A crash in a flood, or damage, leaves holes between them. */
  extent(id: ShellId): { start: number; end: number } {
    const [row] = this.database.all<{ first: number; page: number; bytes: number }>(
      `WITH pages AS (SELECT page FROM log_pages WHERE log_id = ${LOG})
       SELECT (SELECT min(page) FROM pages) AS first, page, length(data) AS bytes
       FROM log_pages WHERE log_id = ${LOG} ORDER BY page DESC LIMIT 1`,
      { id },
    );
    return row
      ? { start: row.first * PAGE_BYTES, end: row.page * PAGE_BYTES + row.bytes }
      : { start: 0, end: 0 };
  }

  /** What is missing between the stored pages, in order. */
  holes(id: ShellId): Hole[] {
    return this.database.all<Hole>(
      `SELECT * FROM (
         SELECT page * ${PAGE_BYTES} + length(data) AS "from", lead(page) OVER (ORDER BY page) * ${PAGE_BYTES} AS "to"
         FROM log_pages WHERE log_id = ${LOG})
       WHERE "from" < "to" ORDER BY "from"`,
      { id },
    );
  }

  /** The offset before which the log has been erased, or 0. */
  erasedTo(id: ShellId): number {
    const sql = 'SELECT log_erased_to AS offset FROM blocks WHERE id = ?';
    return this.database.all<{ offset: number }>(sql, id)[0]?.offset ?? 0;
  }

  /** Drops every page and the checkpoint. The log will go on from `end`. */
  erase(id: ShellId, end: number): void {
    this.database.save(`log ${id}`, () => {
      this.database.run('UPDATE logs SET block_id = NULL WHERE block_id = ?', id);
      this.database.run('UPDATE blocks SET log_erased_to = ? WHERE id = ?', end, id);
    });
  }

  /** Nothing if the page is not stored or the disk cannot give it. */
  page(id: ShellId, page: number): Buffer | undefined {
    const sql = `SELECT data FROM log_pages WHERE log_id = ${LOG} AND page = @page`;
    return unless(STORAGE_FAULT, () => this.database.all<{ data: Buffer }>(sql, { id, page })[0]?.data);
  }

  /** Stores pages and drops old ones, before `firstKept`, together. False if the disk refused. */
  write(id: ShellId, pages: readonly [page: number, data: Buffer][], firstKept: number): boolean {
    return this.database.attempt(() => {
      const log = this.#logOf(id);
      // A flood outdates a whole log at once. Dropping just more than is added bounds both the log and this step.
      const drop = 'DELETE FROM log_pages WHERE log_id = ? AND page < ? ORDER BY page LIMIT ?';
      this.database.run(drop, log, firstKept, pages.length + 1);
      const add = 'REPLACE INTO log_pages (log_id, block_id, page, data) VALUES (?, ?, ?, ?)';
      for (const [page, data] of pages) this.database.run(add, log, id, page, data);
      this.writing.emit(id);
    });
  }

  checkpoint(id: ShellId): Checkpoint | undefined {
    const sql = `SELECT log_offset AS offset, rows, cols, snapshot FROM checkpoints WHERE log_id = ${LOG}`;
    return this.database.all<Checkpoint>(sql, { id })[0];
  }

  saveCheckpoint(id: ShellId, checkpoint: Checkpoint): boolean {
    return this.database.attempt(() =>
      this.database.run(
        `REPLACE INTO checkpoints (log_id, log_offset, rows, cols, snapshot)
         VALUES (@log, @offset, @rows, @cols, @snapshot)`,
        { log: this.#logOf(id), ...checkpoint },
      ),
    );
  }

  /** Starts a log if the block has none. */
  #logOf(id: ShellId): number | undefined {
    const first = (sql: string): number | undefined => this.database.all<{ id: number }>(sql, id)[0]?.id;
    return (
      first('SELECT id FROM logs WHERE block_id = ?') ??
      first('INSERT INTO logs (block_id) VALUES (?) RETURNING id')
    );
  }

  #nextToSweep(): ReturnType<Sweeper> {
    const [log] = this.database.all<{ id: number; hasPages: number }>(
      `SELECT id, EXISTS (SELECT 1 FROM log_pages WHERE log_id = logs.id) AS hasPages
       FROM logs WHERE block_id IS NULL LIMIT 1`,
    );
    if (!log) return undefined;
    return log.hasPages
      ? () => this.database.run('DELETE FROM log_pages WHERE log_id = ? LIMIT ?', log.id, SWEPT_PAGES)
      : () => this.database.run('DELETE FROM logs WHERE id = ?', log.id);
  }
}
