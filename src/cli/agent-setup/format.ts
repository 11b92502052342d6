// What a config's language must be able to do. Edits keep every other character of the text.
import { isDeepStrictEqual } from 'node:util';

export type Path = readonly string[];
export type Table = Record<string, unknown>;
export type Value = string | boolean | readonly string[];

export interface Format {
  /** Throws `Unreadable`. */
  parse(text: string): Table;
  /** `key` is a path inside the table at `table`. Both are made if need be. */
  set(text: string, table: Path, key: Path, value: Value): string;
  remove(text: string, path: Path): string;
  /** Shows a table whose values have been put in words already, or with no fields, the place for it. */
  outline(table: Path, fields?: readonly (readonly [Path, string])[]): string[];
}

/** The message ends the sentence "FILE was left as it is: …", and quotes nothing from the file. */
export class Unreadable extends Error {}

export function isTable(value: unknown): value is Table {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isTable(value) ? value[key] : undefined), root);
}

/** Compares copies, because the parsers make objects with no prototype. */
export function isSame(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}
