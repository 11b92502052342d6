// Finds the lines of one log that match, from its end. A line is matched as it will be shown, with its secrets masked,
// so that a search cannot be used to guess one.
import { MASK } from '@shared/api/history';
import type { Hit } from '@shared/api/search';
import { KIB } from '@shared/limits';
import { Pacer } from '@system/pacer';
import { storedText } from '../history/stored-text';
import { type Finder, REACH_BYTES } from './finder';
import { rowsOf } from './flatten';

export interface Searched {
  readonly start: number;
  readonly end: number;
  read(from: number, to: number): Buffer;
}

export interface Line extends Pick<Hit, 'text' | 'match'> {
  offset: number;
  /** Offsets in it, the likeliest to be the match's first. A line can begin before its command's output does. */
  within: number[];
}

/** Reading and looking through this much takes about a millisecond. */
export const SLICE_BYTES = 256 * KIB;
/** What is shown of a long line on each side of the match. */
const AROUND_CHARS = 200;
/** Longer than the longest private key. */
const KEY_BYTES = 16 * KIB;
/** A few screens. */
const AROUND_BYTES = 8 * KIB;
const [CUT_CHARS, SAME_CHARS] = [512, 8];
const LINE_FEED = 0x0a;

export const inMemory = (bytes: Buffer): Searched => ({
  start: 0,
  end: bytes.length,
  read: (from, to) => bytes.subarray(from, to),
});

/** A key's later lines look like any other data, and are known by its first. */
function isInPrivateKey(log: Searched, offset: number, text: string): boolean {
  if (!/[A-Za-z\d+/]{16}|(^|\W)[A-Za-z\d+/]+=*\s*$/.test(text) || /\w \w+ \w/.test(text)) return false;
  const before = log
    .read(Math.max(log.start, offset - KEY_BYTES), Math.max(log.start, offset))
    .toString('latin1');
  const last = before.match(/-----(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY/g)?.at(-1);
  return last?.includes('BEGIN') ?? false;
}

function around(line: string, from: number, to: number): Pick<Hit, 'text' | 'match'> {
  const [start, stop] = [Math.max(0, from - AROUND_CHARS), Math.min(to, from + 5 * AROUND_CHARS)];
  const text = line.slice(start, stop + AROUND_CHARS).toWellFormed();
  return { text, match: { from: from - start, to: stop - start } };
}

/** The whole lines on each side of the one that starts at `offset`. */
export function linesAround(log: Searched, offset: number): { before: string; after: string } {
  const linesOf = (from: number, to: number): string[] => {
    let at = Math.min(Math.max(from, log.start), log.end);
    const bytes = log.read(at, Math.min(Math.max(to, at), log.end));
    return bytes
      .toString('latin1')
      .split('\n')
      .map((raw) => {
        const row = rowsOf(Buffer.from(raw, 'latin1').toString()).findLast((each) => each.trim()) ?? '';
        const line = isInPrivateKey(log, at, row) ? MASK : storedText(row.trimEnd()).command;
        at += raw.length + 1;
        return line;
      });
  };
  const cut = offset - AROUND_BYTES > log.start;
  return {
    before: linesOf(offset - AROUND_BYTES, offset)
      .slice(cut ? 1 : 0, -1)
      .join('\n'),
    after: linesOf(offset, offset + AROUND_BYTES)
      .slice(1, offset + AROUND_BYTES < log.end ? -1 : undefined)
      .join('\n'),
  };
}

/** A program that redraws prints the same line many times, so of the lines in `seen` none is given again. */
export async function* linesIn(
  log: Searched,
  finder: Finder,
  seen: Set<string>,
  signal: AbortSignal,
): AsyncGenerator<Line> {
  const pacer = new Pacer();
  // The log's start moves as it fills, and when it is erased.
  for (let to = log.end; to > log.start && !signal.aborted; to -= SLICE_BYTES) {
    const [from, first] = [to - SLICE_BYTES, Math.max(log.start, to - SLICE_BYTES - REACH_BYTES)];
    const bytes = log.read(first, Math.min(log.end, to + REACH_BYTES));
    let last = '';
    for (const at of (await finder.candidates(bytes)).toReversed()) {
      if (first + at < from || first + at >= to) continue;
      const start = Math.max(at - REACH_BYTES, at > 0 ? bytes.lastIndexOf(LINE_FEED, at - 1) + 1 : 0);
      const end = Math.min(at + REACH_BYTES, bytes.indexOf(LINE_FEED, at) + 1 || bytes.length);
      const output = bytes.toString('utf8', start, end);
      const rows = output === last ? [] : rowsOf(output).map((row) => row.trimEnd());
      last = output;
      const fresh = rows.filter((row) => row && !seen.has(row));
      for (const { index } of fresh.length > 0 ? (await finder.match(fresh)).toReversed() : []) {
        const row = fresh[index] ?? '';
        if (seen.has(row)) continue;
        seen.add(row);
        // Where a long line has been cut, the rest of a secret may have lost the name that it is known by.
        const long = row.length > REACH_BYTES;
        const masked = storedText(row).command.slice(long && start === at - REACH_BYTES ? CUT_CHARS : 0);
        const [match] = await finder.match([masked]);
        if (!match || isInPrivateKey(log, first + start, row)) continue;
        // A long line is read in pieces that overlap.
        const place = `\n${masked.slice(Math.max(0, match.from - SAME_CHARS), match.to + SAME_CHARS)}`;
        if (row.length >= REACH_BYTES && seen.size === seen.add(place).size) continue;
        yield {
          offset: first + start,
          within: [first + at, first + end - 1],
          ...around(masked, match.from, match.to),
        };
      }
      if (pacer.due) await pacer.giveWay();
    }
    if (pacer.due) await pacer.giveWay();
  }
}
