// The markers of shells whose processes may still be alive. What is here at start-up was left by a crash.
import type { Database } from './database';

export class MarkerStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  all(): string[] {
    return this.#database.all<{ marker: string }>('SELECT marker FROM markers').map((row) => row.marker);
  }

  add(marker: string): void {
    this.#database.save(`marker ${marker}`, () =>
      this.#database.run('REPLACE INTO markers VALUES (?)', marker),
    );
  }

  delete(marker: string): void {
    this.#database.save(`marker ${marker}`, () =>
      this.#database.run('DELETE FROM markers WHERE marker = ?', marker),
    );
  }
}
