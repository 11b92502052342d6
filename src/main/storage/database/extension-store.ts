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
    this.database.save(`extension:${record.name}`, () =>
      this.database.run('REPLACE INTO extensions VALUES (@name, @copy, @state, @error)', record),
    );
  }

  delete(name: string): void {
    this.database.save(`extension:${name}`, () =>
      this.database.run('DELETE FROM extensions WHERE name = ?', name),
    );
  }
}
