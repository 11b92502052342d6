// A command's output as text for an agent. It comes from the log, so it does not depend on the scrollback.
import { KIB } from '@shared/limits';
import type { Size } from '@shared/size';
import type { Command } from '../shells/commands/command';
import { HEAD_BYTES } from '../shells/commands/commands';
import type { Log } from '../shells/read';
import { plainText } from '../shells/screen/plain-text';

/** How a long output starts says what it is, and how it ends says what went wrong. */
const FIRST_BYTES = 16 * KIB;
const LAST_BYTES = 48 * KIB;
/** Enough raw output for `LAST_BYTES` of text, however colourful. */
const TAIL_BYTES = 384 * KIB;
const GAP = '\n[…]\n';

export type Stretch = Pick<Command, 'start' | 'end' | 'head'>;

/** A cut can fall inside a character, whose remains decode as U+FFFD. */
const first = (text: string): string =>
  Buffer.from(text)
    .toString('utf8', 0, FIRST_BYTES)
    .replace(/\ufffd$/, '');
const last = (text: string): string =>
  Buffer.from(text)
    .subarray(-LAST_BYTES)
    .toString()
    .replace(/^\ufffd+/, '');

export function commandText(
  { log, size }: { log: Log; size: Size },
  stretch: Stretch,
): { output: string; truncated: boolean } {
  const end = Math.max(stretch.end ?? log.end, log.start);
  const start = Math.max(stretch.start, log.start);
  const between = (from: number, to: number): string => plainText(log.read(from, to), size);
  if (end - start <= HEAD_BYTES + TAIL_BYTES) {
    const text = between(start, end).replace(/\n$/, '');
    if (Buffer.byteLength(text) <= FIRST_BYTES + LAST_BYTES)
      return { output: text, truncated: start > stretch.start };
    return { output: first(text) + GAP + last(text), truncated: true };
  }
  const head = stretch.head ? plainText(stretch.head, size) : between(start, start + HEAD_BYTES);
  return {
    output: first(head) + GAP + last(between(end - TAIL_BYTES, end).replace(/\n$/, '')),
    truncated: true,
  };
}
