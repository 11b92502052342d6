// The connections that the person has said a pane's agent may always use.
import type { PaneId } from '@shared/ids';
import { TableStore } from './table-store';

export interface ConsentRecord {
  pane: PaneId;
  connection: string;
}

export class ConsentStore extends TableStore {
  all(): ConsentRecord[] {
    return this.database.all('SELECT block_id AS pane, connection FROM consents ORDER BY rowid');
  }

  set({ pane, connection }: ConsentRecord, given: boolean): void {
    const sql = given
      ? 'REPLACE INTO consents VALUES (?, ?)'
      : 'DELETE FROM consents WHERE block_id = ? AND connection = ?';
    this.database.write(`consent ${pane} ${connection}`, sql, pane, connection);
  }
}
