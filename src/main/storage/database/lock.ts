// One instance per data folder. The lock is SQLite's file lock, which the system frees however its holder dies.
import Sqlite from 'better-sqlite3';
import { errorCode } from '@system/errors';

/** Gives the function that releases the lock, or nothing when another process holds it. */
export function tryLock(path: string): (() => void) | undefined {
  const sqlite = new Sqlite(path, { timeout: 0 });
  try {
    // With the journal in memory nothing is ever written, so this works on a full disk too.
    sqlite.pragma('journal_mode = MEMORY');
    sqlite.exec('BEGIN EXCLUSIVE');
    return () => sqlite.close();
  } catch (error) {
    sqlite.close();
    if (errorCode(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
