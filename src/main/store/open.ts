// Opens the database file, in whatever state it is found. Nothing here ever deletes or downgrades one.
import { existsSync, renameSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { messageOf } from '@shared/errors';
import { MIB } from '@shared/limits';
import { MIGRATIONS } from './migrations';

class NewerDatabaseError extends Error {}
class DamagedDatabaseError extends Error {}

/** The write-ahead log shrinks back to this after a flood. */
const WAL_BYTES = 16 * MIB;

export function sqliteCode(error: unknown): string {
  return error instanceof Sqlite.SqliteError ? error.code : '';
}

function isDamage(error: unknown): boolean {
  return error instanceof DamagedDatabaseError || /^SQLITE_(CORRUPT|NOTADB)/.test(sqliteCode(error));
}

function versionOf(sqlite: Sqlite.Database): number {
  return Number(sqlite.pragma('user_version', { simple: true }));
}

/** Through a read-only connection, because closing a writable one would rewrite the file. */
function inspect(path: string): void {
  const sqlite = new Sqlite(path, { readonly: true });
  try {
    const version = versionOf(sqlite);
    if (version > MIGRATIONS.length) {
      throw new NewerDatabaseError(
        `${path} was written by a newer Tandem (format ${version}; this one reads up to ${MIGRATIONS.length}). ` +
          'It has not been changed. Update Tandem, or set TANDEM_HOME to another folder.',
      );
    }
    const verdict = String(sqlite.pragma('quick_check(1)', { simple: true }));
    if (verdict !== 'ok') throw new DamagedDatabaseError(verdict);
  } finally {
    sqlite.close();
  }
}

function connect(path: string): Sqlite.Database {
  // No busy timeout: waiting for another program's lock would freeze every shell. A refused write is retried.
  const sqlite = new Sqlite(path, { timeout: 0 });
  try {
    sqlite.pragma('journal_mode = WAL');
    sqlite.pragma('synchronous = NORMAL');
    sqlite.pragma('foreign_keys = ON');
    sqlite.pragma(`journal_size_limit = ${WAL_BYTES}`);
    for (let version = versionOf(sqlite); version < MIGRATIONS.length; version++) {
      sqlite.transaction(() => {
        sqlite.exec(MIGRATIONS[version] ?? '');
        sqlite.pragma(`user_version = ${version + 1}`);
      })();
    }
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function setAside(path: string): string {
  const aside = `${path}.damaged-${new Date().toISOString().replaceAll(':', '-')}`;
  for (const suffix of ['', '-wal', '-shm']) {
    if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
  }
  return aside;
}

function openFile(path: string): { sqlite: Sqlite.Database; warning?: string } {
  try {
    if (existsSync(path)) inspect(path);
    return { sqlite: connect(path) };
  } catch (error) {
    if (!isDamage(error)) throw error;
    const aside = setAside(path);
    return {
      sqlite: connect(path),
      warning: `The database was damaged, so Tandem started with an empty one. The damaged file is kept at ${aside}.`,
    };
  }
}

/** `warning` says what the user must be told about how it went. */
export function openDatabase(path: string): { sqlite: Sqlite.Database; warning?: string } {
  try {
    return openFile(path);
  } catch (error) {
    if (error instanceof NewerDatabaseError) throw error;
    return {
      sqlite: connect(':memory:'),
      warning:
        `Could not open ${path} (${messageOf(error)}). Shells work, but nothing is saved, and what was saved ` +
        'before stays in that file. Fix the cause, then start Tandem again.',
    };
  }
}
