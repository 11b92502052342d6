// What a provider implements so that its own records of conversations can be found, listed and shown. They are only read.
import type { Common } from '../../storage/common';
import type { Replay } from './replay';

/** An id comes from a caller or a file, and ends up in a path and an argv. */
export const SAFE_ID = /^\w[\w-]{15,79}$/;

/** The person whose records they are. */
export interface Keeper extends Common<'system' | 'dataFolder'> {
  /** What the CLI would be started with. */
  env: Readonly<Record<string, string>>;
}

export interface Found {
  id: string;
  /** Where it was held. A CLI may not find it from anywhere else. */
  cwd: string | undefined;
  file: string;
}

export interface Listed {
  id: string;
  /** What the person or the CLI has called it. */
  name?: string | undefined;
  firstMessage: string;
  updatedMs: number;
}

export interface Records {
  /** Nothing if the CLI has kept no conversation by that id, as when no message was ever sent. */
  find(keeper: Keeper, id: string): Found | undefined;
  /** Where it was held, for a record that `find` cannot read at once, such as a compressed one. */
  folderOf?(found: Found): Promise<string | undefined>;
  /** The conversations in a folder, given by its real path, that have changed since then. A damaged one is left out. */
  list(keeper: Keeper, folder: string, sinceMs: number): Promise<Listed[]>;
  /** Plays the end of a conversation, from no more than about this much of its record. */
  replay(found: Found, bytes: number, to: Replay): Promise<void>;
}
