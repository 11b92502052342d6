// What is known of each stored attachment, and the panes that it has been sent in.
import type { Decoded } from '@shared/decoded';
import type { PaneId } from '@shared/ids';
import { Signal } from '@shared/signal';
import { fromRow, type Row, upsert } from './rows';
import { TableStore } from './table-store';

export interface AttachmentRecord {
  id: string;
  bytes: number;
  /** When it was last attached. */
  storedMs: number;
  /** When it was last sent. */
  usedMs: number | null;
  decoded: Decoded;
}

export class AttachmentStore extends TableStore {
  /** An attachment has been sent in a pane. */
  readonly used = new Signal();

  all(): AttachmentRecord[] {
    const sql = 'SELECT id, bytes, stored_ms AS storedMs, used_ms AS usedMs, decoded FROM attachments';
    return this.database.all<Row<AttachmentRecord>>(sql).map((row) => fromRow(row, [], ['decoded']));
  }

  save({ id, bytes, storedMs, usedMs, decoded }: AttachmentRecord): void {
    this.database.write(
      `attachment ${id}`,
      ...upsert('attachments', { id, bytes, storedMs, usedMs, decoded }),
    );
  }

  delete(id: string): void {
    this.database.write(`attachment ${id}`, 'DELETE FROM attachments WHERE id = ?', id);
  }

  noteUse(id: string, pane: PaneId): void {
    const sql = 'INSERT OR IGNORE INTO attachment_uses SELECT id, ? FROM attachments WHERE id = ?';
    this.database.write(`attachment ${id} in ${pane}`, sql, pane, id);
    this.used.emit();
  }

  /** Notes again every use that the transcripts show, for when the record of uses has been lost. */
  restoreUses(): void {
    this.database.write(
      'attachment uses',
      `INSERT OR IGNORE INTO attachment_uses
       SELECT attachments.id, block_id FROM entries, json_each(detail, '$.attachments') AS file
       JOIN attachments ON attachments.id = file.value ->> 'id' WHERE kind = 'user'`,
    );
  }

  /** The panes that have sent the attachment, or have it in their draft or queue. */
  panesHolding(id: string): PaneId[] {
    const waiting = this.database.all<{ pane: PaneId }>(
      'SELECT block_id AS pane FROM conversations WHERE instr(draft_attachments, @id) OR instr(queue, @id)',
      { id },
    );
    return [...this.panesUsing(id), ...waiting.map(({ pane }) => pane)];
  }

  panesUsing(id: string): PaneId[] {
    return this.database
      .all<{ pane: PaneId }>('SELECT block_id AS pane FROM attachment_uses WHERE attachment_id = ?', id)
      .map(({ pane }) => pane);
  }
}
