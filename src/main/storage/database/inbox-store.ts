// What has happened in panes, for the inbox.
import type { InboxEvent } from '@shared/api/inbox';
import type { PaneId } from '@shared/ids';
import { fromRow, type Row, upsert } from './rows';
import { TableStore } from './table-store';

export interface EventRecord extends Pick<InboxEvent, 'id' | 'source' | 'status' | 'message' | 'read'> {
  blockId: PaneId;
  atMs: number;
}

export class InboxStore extends TableStore {
  /** Oldest first. */
  all(): EventRecord[] {
    const sql =
      'SELECT id, block_id AS blockId, source, status, message, at_ms AS atMs, read FROM inbox ORDER BY rowid';
    return this.database.all<Row<EventRecord>>(sql).map((row) => fromRow(row, ['read']));
  }

  save(event: EventRecord): void {
    this.database.write(`event ${event.id}`, ...upsert('inbox', { ...event }));
  }

  delete(id: string): void {
    this.database.write(`event ${id}`, 'DELETE FROM inbox WHERE id = ?', id);
  }
}
