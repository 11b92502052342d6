// Reading the CLIs' own files, any of which may be missing or half written.
import { closeSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { NO_SUCH_PATH, unless } from '@system/errors';

const UNREADABLE = [...NO_SUCH_PATH, 'EISDIR', 'EACCES', 'EPERM'];
/** A conversation can run to hundreds of megabytes. Its first message is within this. */
const HEAD_BYTES = 1024 * 1024;

export function namesIn(folder: string): string[] {
  return unless(UNREADABLE, () => readdirSync(folder)) ?? [];
}

/** The paths that are `depth` levels under a folder. */
export function pathsUnder(folder: string, depth = 1): string[] {
  const paths = namesIn(folder).map((name) => join(folder, name));
  return depth === 1 ? paths : paths.flatMap((path) => pathsUnder(path, depth - 1));
}

/** The start of a file, or nothing. */
export const headOf = (path: string): string => endOf(path, HEAD_BYTES, 'first');

export const tailOf = (path: string, bytes: number): string => endOf(path, bytes, 'last');

function endOf(path: string, bytes: number, which: 'first' | 'last'): string {
  const file = unless(UNREADABLE, () => openSync(path, 'r'));
  if (file === undefined) return '';
  try {
    const { size } = fstatSync(file);
    const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
    const position = which === 'first' ? 0 : size - buffer.length;
    return buffer.toString('utf8', 0, unless(UNREADABLE, () => readSync(file, buffer, { position })) ?? 0);
  } finally {
    closeSync(file);
  }
}

/** The first string by this key in JSON text, which need not be whole. */
export function stringField(json: string, key: string): string | undefined {
  const pattern = String.raw`"${key}":\s*("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")`;
  const literal = new RegExp(pattern).exec(json)?.[1];
  return literal && String(JSON.parse(literal));
}
