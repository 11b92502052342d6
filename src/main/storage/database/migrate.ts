// Brings a database's format up to date, one numbered step at a time.
import type Sqlite from 'better-sqlite3';
import { MIGRATIONS } from './migrations';

export function versionOf(sqlite: Sqlite.Database): number {
  return Number(sqlite.pragma('user_version', { simple: true }));
}

export function migrate(sqlite: Sqlite.Database, to = MIGRATIONS.length): void {
  for (let version = versionOf(sqlite); version < to; version++) {
    sqlite.transaction(() => {
      sqlite.exec(MIGRATIONS[version] ?? '');
      sqlite.pragma(`user_version = ${version + 1}`);
    })();
  }
}
