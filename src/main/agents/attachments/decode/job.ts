// What passes between Tandem and a decoder process.
import type { Decoded } from '@shared/decoded';

export interface Job {
  path: string;
  /** Where to write what is made from it. */
  folder: string;
}

export interface Answer {
  decoded: Decoded;
  /** The process now holds so much memory that the next file should have a new one. */
  spent: boolean;
}

/** For a failure that may be the machine's and not the file's. */
export const notRead = (cause: string): Decoded => ({
  kind: 'file',
  note: `not examined (${cause})`,
  unsure: true,
});

/** The note on a file of no bytes. */
export const EMPTY = 'empty';
