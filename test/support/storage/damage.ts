// Damages a database file as a disk does, a page at a time. It imports only Node.
import { readFileSync, writeFileSync } from 'node:fs';

export const FILE_PAGE_BYTES = 4096;

/** Pages are numbered from 1. */
export function overwritePage(path: string, page: number, fill: number | Buffer = 0): void {
  writeFileSync(path, readFileSync(path).fill(fill, (page - 1) * FILE_PAGE_BYTES, page * FILE_PAGE_BYTES));
}

/** The pages that have this text. */
export function pagesWith(path: string, text: string): number[] {
  const file = readFileSync(path);
  const pages = Array.from({ length: file.length / FILE_PAGE_BYTES }, (_, index) => index + 1);
  return pages.filter((page) =>
    file.subarray((page - 1) * FILE_PAGE_BYTES, page * FILE_PAGE_BYTES).includes(text),
  );
}
