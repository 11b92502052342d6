// Copies every row that a damaged file still has into a new database of the same format.
import Sqlite from 'better-sqlite3';
import { unless } from '@system/errors';
import { migrate } from './migrate';
import { MIGRATIONS } from './migrations';
import type { PageFile, StoredRow, Value } from './page-file';

interface Column {
  name: string;
  type: string;
  pk: number;
}

/** A table as the damaged file's own schema describes it. */
interface Listed {
  name: string;
  root: number;
  sql: Value | undefined;
}

function fitsType({ type }: Column, value: Value): boolean {
  if (value === null) return true;
  if (type === 'BLOB') return Buffer.isBuffer(value);
  return typeof value === (type === 'TEXT' ? 'string' : 'number');
}

class Table {
  readonly columns: Column[];
  /** The column that is the rowid, which a record stores as null. */
  readonly #rowidColumn: Column | undefined;
  /** By the number of values, since a row from before `ADD COLUMN` has fewer. */
  readonly #inserts = new Map<number, Sqlite.Statement>();

  constructor(
    private readonly sqlite: Sqlite.Database,
    readonly name: string,
  ) {
    this.columns = sqlite.prepare<[string], Column>('SELECT * FROM pragma_table_info(?)').all(name);
    const [key, ...others] = this.columns.filter(({ pk }) => pk > 0);
    this.#rowidColumn = key?.type === 'INTEGER' && others.length === 0 ? key : undefined;
  }

  /** False if the table's types or constraints refuse the row. Values that are lost take their columns' defaults. */
  take({ rowid, values, whole }: StoredRow): boolean {
    const { columns } = this;
    if (
      values.length > columns.length ||
      !columns.every((column, at) => fitsType(column, values[at] ?? null))
    )
      return false;
    // Part of a log's page is still output, and a terminal ignores the zeros after it.
    const kept = this.name === 'log_pages' ? values : values.slice(0, whole);
    const row = kept.map((value, at) => (columns[at] === this.#rowidColumn ? rowid : value));
    return (
      unless(/^SQLITE_(CONSTRAINT|MISMATCH)/, () => this.#insert(kept.length).run(rowid, ...row)) !==
      undefined
    );
  }

  #insert(count: number): Sqlite.Statement {
    const names = ['rowid', ...this.columns.slice(0, count).map(({ name }) => `"${name}"`)];
    const insert =
      this.#inserts.get(count) ??
      this.sqlite.prepare(
        `INSERT INTO ${this.name} (${names.join()}) VALUES (${names.map(() => '?').join()})`,
      );
    this.#inserts.set(count, insert);
    return insert;
  }
}

/** The schema is the table at page 1. If that page is lost, the schema's leaves are looked for among all the others. */
function listTables(file: PageFile): Listed[] {
  file.claimFreePages();
  const rows = [...file.rows(1)];
  if (rows.includes(undefined))
    for (const leaf of file.strayLeaves())
      for (const row of file.rows(leaf)) if (row?.values[0] === 'table') rows.push(row);
  file.rewind();
  return rows.flatMap((row) => {
    const [type, name, , root, sql] = row?.values ?? [];
    return type === 'table' && typeof name === 'string' && typeof root === 'number'
      ? [{ name, root, sql }]
      : [];
  });
}

/** For a file with no header: the last of the formats that define most of these tables as they are. */
function likeliestVersion(listed: readonly Listed[]): number {
  const probe = new Sqlite(':memory:');
  const matches = MIGRATIONS.map((_, index) => {
    migrate(probe, index + 1);
    const defined = probe.prepare('SELECT sql FROM sqlite_schema').pluck().all();
    return listed.filter(({ sql }) => defined.includes(sql)).length;
  });
  probe.close();
  return matches.lastIndexOf(Math.max(...matches)) + 1;
}

/** `sqlite` must be empty. Gives the names of the tables that may have lost something. */
export function copyRows(file: PageFile, sqlite: Sqlite.Database): Set<string> {
  const listed = listTables(file);
  const stated = file.userVersion ?? 0;
  const version = stated > 0 && stated <= MIGRATIONS.length ? stated : likeliestVersion(listed);
  // Without this, opening the file rewrites it once more. An older format needs that, to drop what migrating leaves.
  if (version === MIGRATIONS.length) sqlite.pragma('auto_vacuum = FULL');
  migrate(sqlite, version);
  const tables = sqlite
    .prepare<[], string>(
      `SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name DESC`,
    )
    .pluck()
    .all()
    .map((name) => new Table(sqlite, name));
  const damaged = new Set(tables.filter((table) => !listed.some(({ name }) => name === table.name)));

  const knowsFreePages = file.claimFreePages();
  sqlite.transaction(() => {
    for (const { name, root } of [{ name: 'sqlite_schema', root: 1 }, ...listed]) {
      const table = tables.find((one) => one.name === name);
      // The rows of SQLite's own tables are read too, so that their pages are not taken for strays.
      for (const row of file.rows(root))
        if (table && !(row && table.take(row) && row.whole === row.values.length)) damaged.add(table);
    }
    // A free page could bring back a revoked device, or what was erased.
    if (!knowsFreePages || damaged.size === 0) return;
    for (const leaf of file.strayLeaves())
      for (const row of file.rows(leaf)) if (row) placeStray(row, [...damaged]);
  })();
  return new Set([...damaged].map(({ name }) => name));
}

/** A page does not name its table, so the row goes to the narrowest of these that accepts it. */
function placeStray(row: StoredRow, tables: Table[]): void {
  for (const table of tables.sort((a, b) => a.columns.length - b.columns.length)) if (table.take(row)) return;
}
