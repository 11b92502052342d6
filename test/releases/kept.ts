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

/** An OpenAPI document's operations, by route, such as `GET /api/v1/panes/{id}/transcript`. */
export function operationsIn({ paths }: any): Map<string, any> {
  return new Map(
    Object.entries<object>(paths).flatMap(([path, item]) =>
      Object.entries(item).map(
        ([method, operation]) => [`${method.toUpperCase()} ${path}`, operation] as const,
      ),
    ),
  );
}

/** The routes that are for other programs too, and not only for Tandem's own pages. */
export const publicRoutes = (document: any): string[] =>
  [...operationsIn(document)].filter(([, operation]) => !operation['x-internal']).map(([route]) => route);

/** The routes that no OpenAPI document has: a bundled extension's, and the pages of tool instances. */
export const isUndeclared = (route: string): boolean => / \/(api\/x|tool-instances)\b/.test(route);
