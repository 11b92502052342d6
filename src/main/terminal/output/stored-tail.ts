// Reads the end of a stored log that may have holes. A crash in a flood leaves one, since the newest output is stored
// first, and so does damage to the database.
import type { ShellId } from '@shared/ids';
import { type LogStore, PAGE_BYTES } from '../../storage/database/log-store';
import { fromLineStart } from './read';

/** CAN ends any sequence that the hole has cut short. */
const HOLE = Buffer.from('\x18\x1b[0m\r\n\x1b[2m── some output was lost here ──\x1b[0m\r\n');

export interface StoredTail {
  /** With a line in place of each hole. */
  bytes: Buffer;
  /** It reaches back as far as was asked. */
  whole: boolean;
}

/** What is stored between two offsets or, if that is over `limit`, about that much of its end. */
export function storedTail(
  id: ShellId,
  store: LogStore,
  from: number,
  to: number,
  limit: number,
): StoredTail {
  /** Newest first. */
  const parts: Buffer[] = [];
  let [end, size] = [to, 0];
  while (end > from && size < limit) {
    const page = Math.floor((end - 1) / PAGE_BYTES);
    const start = Math.max(from, page * PAGE_BYTES);
    const part =
      store.page(id, page)?.subarray(start - page * PAGE_BYTES, end - page * PAGE_BYTES) ?? Buffer.of();
    if (part.length < end - start && parts.at(-1) !== HOLE) {
      parts.push(fromLineStart(parts.pop() ?? Buffer.of()), HOLE);
    }
    if (part.length > 0) parts.push(part);
    size += part.length;
    end = start;
  }
  return { bytes: Buffer.concat(parts.toReversed()), whole: end <= from };
}
