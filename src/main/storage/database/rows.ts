// SQLite has no booleans, so records cross into and out of it here.

export type Row<T> = { [K in keyof T]: T[K] extends boolean ? number : T[K] };

export function toRow<T extends object>(record: T): Row<T> {
  const entries = Object.entries(record).map(([key, value]) => [
    key,
    typeof value === 'boolean' ? Number(value) : value,
  ]);
  return Object.fromEntries(entries) as Row<T>;
}

export function fromRow<T>(row: Row<T>, booleans: readonly (keyof T)[]): T {
  return { ...row, ...Object.fromEntries(booleans.map((key) => [key, row[key] === 1])) } as T;
}
