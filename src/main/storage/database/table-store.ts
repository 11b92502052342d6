import type { Database } from './database';

/** The queries for one kind of record. */
export abstract class TableStore {
  constructor(protected readonly database: Database) {}
}
