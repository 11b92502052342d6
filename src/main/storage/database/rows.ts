// SQLite has no booleans, arrays or objects, so records cross into and out of it here.
import { snakeCase } from 'es-toolkit';

export type Row<T> = {
  [K in keyof T]: T[K] extends boolean ? number : NonNullable<T[K]> extends string | number ? T[K] : string;
};

/** Booleans become 0 or 1, and arrays and objects become JSON. */
export function toRow(record: object): Record<string, unknown> {
  const entries = Object.entries(record).map(([key, value]) => [
    key,
    typeof value === 'boolean'
      ? Number(value)
      : value && typeof value === 'object'
        ? JSON.stringify(value)
        : value,
  ]);
  return Object.fromEntries(entries);
}

export function fromRow<T>(row: Row<T>, booleans: readonly (keyof T)[], json: readonly (keyof T)[] = []): T {
  return {
    ...row,
    ...Object.fromEntries(booleans.map((key) => [key, row[key] === 1])),
    ...Object.fromEntries(json.map((key) => [key, JSON.parse(String(row[key]))])),
  } as T;
}

/**
 * The statement and parameters that add a record, or update the row with its `id`. Each field names a column. Unlike
 * `REPLACE`, this keeps the row's other columns, its place in the order, and the rows that refer to it.
 */
export function upsert(
  table: string,
  record: { id: string; [field: string]: unknown },
): [sql: string, row: object] {
  const fields = Object.keys(record);
  const updates = fields.filter((field) => field !== 'id').map((field) => `${snakeCase(field)} = @${field}`);
  const sql = `INSERT INTO ${table} (${fields.map(snakeCase).join()}) VALUES (@${fields.join(', @')})
    ON CONFLICT (id) DO UPDATE SET ${updates.join()}`;
  return [sql, toRow(record)];
}
