// What the person has chosen for each extension, and which copy of an installed one is in use.
import { TableStore } from './table-store';

export interface ExtensionRecord {
  name: string;
  /** Its folder among the installed ones. Null for a bundled one. */
  copy: string | null;
  state: 'on' | 'off' | 'removed';
  error: string | null;
}

export class ExtensionStore extends TableStore {
  all(): ExtensionRecord[] {
    return this.database.all<ExtensionRecord>('SELECT name, copy, state, error FROM extensions');
  }

  save(record: ExtensionRecord): void {
    const sql = 'REPLACE INTO extensions VALUES (@name, @copy, @state, @error)';
    this.database.write(`extension:${record.name}`, sql, record);
  }

  delete(name: string): void {
    this.database.write(`extension:${name}`, 'DELETE FROM extensions WHERE name = ?', name);
  }
}
