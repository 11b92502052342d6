// What is known of each stored attachment, and the panes that it has been sent in.
import type { Decoded } from '@shared/decoded';
import type { PaneId } from '@shared/ids';
import { Signal } from '@shared/signal';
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
    return this.database
      .all<Omit<AttachmentRecord, 'decoded'> & { decoded: string }>(
        'SELECT id, bytes, stored_ms AS storedMs, used_ms AS usedMs, decoded FROM attachments',
      )
      .map((row) => ({ ...row, decoded: JSON.parse(row.decoded) as Decoded }));
  }

  save(record: AttachmentRecord): void {
    this.database.save(`attachment ${record.id}`, () =>
      this.database.run(
        `INSERT INTO attachments VALUES (@id, @bytes, @storedMs, @usedMs, @decoded)
         ON CONFLICT (id) DO UPDATE SET stored_ms = @storedMs, used_ms = @usedMs, decoded = @decoded`,
        { ...record, decoded: JSON.stringify(record.decoded) },
      ),
    );
  }

  delete(id: string): void {
    this.database.save(`attachment ${id}`, () =>
      this.database.run('DELETE FROM attachments WHERE id = ?', id),
    );
  }

  noteUse(id: string, pane: PaneId): void {
    this.database.save(`attachment ${id} in ${pane}`, () =>
      this.database.run(
        'INSERT OR IGNORE INTO attachment_uses SELECT id, ? FROM attachments WHERE id = ?',
        pane,
        id,
      ),
    );
    this.used.emit();
  }

  /** Notes again every use that the transcripts show, for when the record of uses has been lost. */
  restoreUses(): void {
    this.database.save('attachment uses', () =>
      this.database.run(
        `INSERT OR IGNORE INTO attachment_uses
         SELECT attachments.id, block_id FROM entries, json_each(detail, '$.attachments') AS file
         JOIN attachments ON attachments.id = file.value ->> 'id' WHERE kind = 'user'`,
      ),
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
