import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';

export const RELEASES = join(import.meta.dirname, 'kept');

export function rowCounts(sqlite: Sqlite.Database): Record<string, number> {
  const tables = sqlite
    .prepare<[], string>(
      `SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT LIKE 'sqlite_%'`,
    )
    .pluck()
    .all();
  return Object.fromEntries(
    tables.map((name) => [name, Number(sqlite.prepare(`SELECT count(*) FROM ${name}`).pluck().get())]),
  );
}
