// The connections that the person has said a pane's agent may always use.
import type { PaneId } from '@shared/ids';
import type { Database } from './database';

export interface ConsentRecord {
  pane: PaneId;
  connection: string;
}

export class ConsentStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  all(): ConsentRecord[] {
    return this.#database.all('SELECT block_id AS pane, connection FROM consents ORDER BY rowid');
  }

  set({ pane, connection }: ConsentRecord, given: boolean): void {
    const sql = given
      ? 'REPLACE INTO consents VALUES (?, ?)'
      : 'DELETE FROM consents WHERE block_id = ? AND connection = ?';
    this.#database.save(`consent ${pane} ${connection}`, () => this.#database.run(sql, pane, connection));
  }
}
