// Why a document has no text, or not all of it.

/** A fault of the file's. Its message is the start of a note. */
export class Unreadable extends Error {}

export const DAMAGED = 'damaged';
export const ENCRYPTED = 'encrypted';

/** Far beyond the text of any real document. */
export const INFLATED_BYTES = 200 * 1024 * 1024;
export const TOO_INFLATED = 'over 200 MiB once unpacked';

export function withoutText(reason: string): string {
  return `${reason}, so it has no text version`;
}

export function withPartOfText(reason: string): string {
  return `${reason}, so its text version may be incomplete`;
}
