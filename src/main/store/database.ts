// The open database. Services keep their state in memory and write it through here, so that a full disk costs
// persistence and nothing else: a change that cannot be written waits, and is written once the disk allows.
import type Sqlite from 'better-sqlite3';
import { messageOf } from '@shared/errors';
import { Signal } from '@shared/signal';
import { sqliteCode } from './open';

/** Soon enough that little is at risk once space is freed, and no load while it is not. */
const RETRY_MS = 1000;
/** A purge rewrites the whole file, so one that fails is tried again less eagerly. */
const PURGE_RETRY_MS = 10_000;

/** Faults of the file or disk, as opposed to mistakes in a statement. */
export function isStorageFault(error: unknown): boolean {
  return /^SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY|LOCKED|CORRUPT|NOTADB|NOMEM|PERM)/.test(
    sqliteCode(error),
  );
}

/** A connection that was opened read-only stays so, and damage does not mend. */
const LASTING_FAULT = /^SQLITE_(READONLY|CORRUPT|NOTADB)/;

export class Database {
  /** The cause when writing starts to fail, and nothing when it works again. */
  readonly trouble = new Signal<{ cause: string; passing: boolean } | undefined>();
  /** The last moment to write a backlog. */
  readonly closing = new Signal();
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  /** At most one change for each row, so it is bounded by the tables themselves. */
  readonly #waiting = new Map<string, () => void>();
  #retry: NodeJS.Timeout | undefined;
  #purgeRetry: NodeJS.Timeout | undefined;
  #failing = false;

  constructor(sqlite: Sqlite.Database) {
    this.#sqlite = sqlite;
  }

  run(sql: string, ...parameters: unknown[]): void {
    this.#prepare(sql).run(...parameters);
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[];
  }

  /** Makes a change in one transaction, now if possible. It supersedes a waiting change with the same `row` name. */
  save(row: string, change: () => void): void {
    this.#waiting.set(row, change);
    if (!this.#retry) this.#commit();
  }

  /** Makes a change now or not at all, for callers that hold their own backlog. */
  attempt(change: () => void): boolean {
    return !this.#retry && this.#commit(change);
  }

  /**
   * Rewrites the file and empties the WAL, so that neither holds a trace of any deleted row. `secure_delete` would
   * not do: it slows every flood, and misses the copies left by rows that moved between pages.
   * False if the disk refused; it is then tried until it works.
   */
  purge(): boolean {
    clearTimeout(this.#purgeRetry);
    const purged = this.#commit() && this.#rewrite();
    this.#purgeRetry = purged ? undefined : setTimeout(() => this.purge(), PURGE_RETRY_MS);
    return purged;
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    this.closing.emit();
    if (this.#purgeRetry) this.purge();
    else this.#commit();
    clearTimeout(this.#retry);
    clearTimeout(this.#purgeRetry);
    this.#sqlite.close();
  }

  #rewrite(): boolean {
    try {
      this.#sqlite.exec('VACUUM');
      const busy = this.#sqlite.pragma('wal_checkpoint(TRUNCATE)', { simple: true });
      return busy === 0;
    } catch (error) {
      if (isStorageFault(error)) return false;
      throw error;
    }
  }

  #commit(extra?: () => void): boolean {
    const changes = [...this.#waiting.values(), ...(extra ? [extra] : [])];
    if (changes.length === 0) return true;
    try {
      this.#sqlite.transaction(() => {
        // Waiting changes keep the order in which their rows were first touched, which may put a child first.
        if (changes.length > 1) this.#sqlite.pragma('defer_foreign_keys = ON');
        for (const change of changes) change();
      })();
    } catch (error) {
      if (isStorageFault(error)) return this.#fail(error);
      this.#waiting.clear();
      throw error;
    }
    this.#waiting.clear();
    if (this.#failing) this.trouble.emit(undefined);
    this.#failing = false;
    return true;
  }

  #fail(error: unknown): false {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => {
      this.#retry = undefined;
      this.#commit();
    }, RETRY_MS);
    if (!this.#failing)
      this.trouble.emit({ cause: messageOf(error), passing: !LASTING_FAULT.test(sqliteCode(error)) });
    this.#failing = true;
    return false;
  }

  #prepare(sql: string): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
