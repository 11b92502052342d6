// Opens the database file, in whatever state it is found. Nothing here ever deletes or downgrades one.
import { existsSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { messageOf } from '@shared/errors';
import { MIB } from '@shared/limits';
import { unless } from '@system/errors';
import { migrate, versionOf } from './migrate';
import { MIGRATIONS } from './migrations';
import { salvage } from './salvage';

class NewerDatabaseError extends Error {}

/** The write-ahead log shrinks back to this after a flood. */
const WAL_BYTES = 16 * MIB;
/** In KiB. better-sqlite3's default is eight times this, and would fill with logs, which the system caches as well. */
const SMALL_CACHE = 'cache_size = -2000';
const DAMAGED = /^SQLITE_(CORRUPT|NOTADB)/;

/** Through a read-only connection, because closing a writable one would rewrite the file. */
function refuseNewer(path: string): void {
  const sqlite = new Sqlite(path, { readonly: true });
  try {
    const version = unless(DAMAGED, () => versionOf(sqlite)) ?? 0;
    if (version > MIGRATIONS.length) {
      throw new NewerDatabaseError(
        `${path} was written by a newer Tandem (format ${version}; this one reads up to ${MIGRATIONS.length}). ` +
          'It has not been changed. Update Tandem, or set TANDEM_HOME to another folder.',
      );
    }
  } finally {
    sqlite.close();
  }
}

/** Gives what the person must be told. The connection is writable, because a read-only one skips CHECK constraints. */
function salvageIfDamaged(path: string): string | undefined {
  const sqlite = new Sqlite(path);
  try {
    const verdict = unless(DAMAGED, () => {
      sqlite.pragma(SMALL_CACHE);
      return sqlite.pragma('quick_check(1)', { simple: true });
    });
    return verdict === 'ok' ? undefined : salvage(path, sqlite);
  } finally {
    sqlite.close();
  }
}

function connect(path: string): Sqlite.Database {
  // No busy timeout: waiting for another program's lock would freeze every shell. A refused write is retried.
  const sqlite = new Sqlite(path, { timeout: 0 });
  try {
    // Only an empty file takes this without being rewritten.
    if (versionOf(sqlite) === 0) sqlite.pragma('auto_vacuum = FULL');
    sqlite.pragma('journal_mode = WAL');
    sqlite.pragma('synchronous = NORMAL');
    sqlite.pragma('foreign_keys = ON');
    sqlite.pragma(`journal_size_limit = ${WAL_BYTES}`);
    sqlite.pragma(SMALL_CACHE);
    migrate(sqlite);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** `warning` says what the user must be told about how it went. */
export function openDatabase(path: string): { sqlite: Sqlite.Database; warning?: string } {
  try {
    if (!existsSync(path)) return { sqlite: connect(path) };
    refuseNewer(path);
    const warning = salvageIfDamaged(path);
    return { sqlite: connect(path), warning };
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
