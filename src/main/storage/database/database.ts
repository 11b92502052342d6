// The open database. Services keep their state in memory and write it through here, so that a full disk costs
// persistence and nothing else: a change that cannot be written waits, and is written once the disk allows.
// What is deleted is overwritten, and its space goes back to the disk. Large deletions are made a piece at a time.
import type Sqlite from 'better-sqlite3';
import { messageOf } from '@shared/errors';
import { Signal } from '@shared/signal';
import { errorCode, unless } from '@system/errors';
import { WriteBehind } from '../write-behind';

/** Soon enough that little is at risk once space is freed, and no load while it is not. */
export const RETRY_MS = 1000;
/** How long deleting may hold the thread, and how long shells then have it to themselves. */
const SWEEP_MS = 4;
/** SQLite's number for `auto_vacuum = FULL`. */
const FULL_AUTO_VACUUM = 1;

/** Looks for rows that are due to go, and gives the change that deletes a few of them, or nothing if none is left. */
export type Sweeper = () => (() => void) | undefined;

/** Faults of the file or disk, as opposed to mistakes in a statement. */
export const STORAGE_FAULT = /^SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY|LOCKED|CORRUPT|NOTADB|NOMEM|PERM)/;
/** A connection that was opened read-only stays so, and damage does not mend. */
const LASTING_FAULT = /^SQLITE_(READONLY|CORRUPT|NOTADB)/;

export class Database {
  /** The cause when writing starts to fail, and nothing when it works again. */
  readonly trouble = new Signal<{ cause: string; passing: boolean } | undefined>();
  /** The last moment to write a backlog. */
  readonly closing = new Signal();
  readonly #statements = new Map<string, Sqlite.Statement>();
  /** At most one change for each row, so it is bounded by the tables themselves. */
  readonly #waiting = new Map<string, () => void>();
  readonly #sweepers: Sweeper[] = [];
  /** The callers of `purge` that have had no answer yet. */
  readonly #purges: ((purged: boolean) => void)[] = [];
  /** While it is pending, the disk is left alone. */
  readonly #retry = new WriteBehind(RETRY_MS, () => this.#commit());
  readonly #sweeping = new WriteBehind(RETRY_MS, () => this.#sweep(SWEEP_MS));
  /** Since the WAL was last emptied, something was swept or a purge was asked for. */
  #unpurged = false;
  #failing = false;
  #gathering = false;

  constructor(private readonly sqlite: Sqlite.Database) {
    sqlite.pragma('secure_delete = ON');
    unless(STORAGE_FAULT, () => this.#turnOnAutoVacuum());
  }

  get open(): boolean {
    return this.sqlite.open;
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
    if (!this.#retry.pending && !this.#gathering) this.#commit();
    this.sweepSoon();
  }

  /** `save`, for a change that is one statement. */
  write(row: string, sql: string, ...parameters: unknown[]): void {
    this.save(row, () => this.run(sql, ...parameters));
  }

  /** Makes all that `work` saves in one transaction, which costs far less than one each. Reads do not see it until then. */
  together(work: () => void): void {
    this.#gathering = true;
    try {
      work();
    } finally {
      this.#gathering = false;
      if (!this.#retry.pending) this.#commit();
    }
  }

  /** Makes a change now or not at all, for callers that hold their own backlog. */
  attempt(change: () => void): boolean {
    return !this.#retry.pending && this.#commit(change);
  }

  /** The sweeper is asked now, for what an earlier run left, and after each `save`. */
  addSweeper(sweeper: Sweeper): void {
    this.#sweepers.push(sweeper);
    this.sweepSoon();
  }

  sweepSoon(): void {
    if (this.open) this.#sweeping.soon(SWEEP_MS);
  }

  /**
   * Resolves once all that is due to go has gone and the WAL is empty, so that no file holds a trace of it.
   * False if the disk refused; it is then tried until it works.
   */
  purge(): Promise<boolean> {
    if (!this.open) return Promise.resolve(false);
    this.#unpurged = true;
    return new Promise((resolve) => {
      this.#purges.push(resolve);
      this.#sweeping.now();
    });
  }

  close(): void {
    if (!this.open) return;
    this.#retry.cancel();
    this.closing.emit();
    this.#sweep(Infinity);
    this.#retry.cancel();
    this.#sweeping.cancel();
    this.sqlite.close();
  }

  /** False if the disk, or another program's reading, kept it from going on. */
  #sweep(forMs: number): boolean {
    const outcome = this.#commit()
      ? unless(STORAGE_FAULT, () => this.#sweepUntil(performance.now() + forMs))
      : undefined;
    if (outcome === 'unfinished') this.sweepSoon();
    else for (const answer of this.#purges.splice(0)) answer(outcome === 'done');
    return outcome === 'unfinished' || outcome === 'done';
  }

  #sweepUntil(deadline: number): 'done' | 'unfinished' | 'busy' {
    for (const sweeper of this.#sweepers) {
      for (let change = sweeper(); change; change = sweeper()) {
        this.sqlite.transaction(change)();
        this.#unpurged = true;
        if (performance.now() > deadline) return 'unfinished';
      }
    }
    if (!this.#unpurged) return 'done';
    this.#turnOnAutoVacuum();
    // A checkpoint is also when the file shrinks. Another program that is reading holds it up.
    this.#unpurged = this.sqlite.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0;
    return this.#unpurged ? 'busy' : 'done';
  }

  /**
   * A file from before format 7 has to be rewritten for this, which also drops the traces of what it had deleted.
   * That happens once, before any shell starts, unless the disk has no room for it then.
   */
  #turnOnAutoVacuum(): void {
    if (this.sqlite.pragma('auto_vacuum', { simple: true }) !== FULL_AUTO_VACUUM)
      this.sqlite.exec('PRAGMA auto_vacuum = FULL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
    // Otherwise a statement's own journal would copy what it deletes to a temporary file.
    this.sqlite.pragma('temp_store = MEMORY');
  }

  #commit(extra?: () => void): boolean {
    const changes = [...this.#waiting.values(), ...(extra ? [extra] : [])];
    if (changes.length === 0) return true;
    try {
      this.sqlite.transaction(() => {
        // Waiting changes keep the order in which their rows were first touched, which may put a child first.
        if (changes.length > 1) this.sqlite.pragma('defer_foreign_keys = ON');
        for (const change of changes) change();
      })();
    } catch (error) {
      const code = String(errorCode(error));
      if (STORAGE_FAULT.test(code)) return this.#fail(messageOf(error), !LASTING_FAULT.test(code));
      this.#waiting.clear();
      throw error;
    }
    this.#waiting.clear();
    // A sweep can be the first to find room again, and writes are refused for as long as a retry is pending.
    this.#retry.cancel();
    if (this.#failing) this.trouble.emit(undefined);
    this.#failing = false;
    return true;
  }

  #fail(cause: string, passing: boolean): false {
    this.#retry.soon();
    if (!this.#failing) this.trouble.emit({ cause, passing });
    this.#failing = true;
    return false;
  }

  #prepare(sql: string): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? this.sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
