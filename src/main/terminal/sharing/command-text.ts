// A command's output as text for an agent. It comes from the log, so it does not depend on the scrollback.
import { KIB } from '@shared/limits';
import type { Size } from '@shared/size';
import type { Command } from '../commands/command';
import { HEAD_BYTES } from '../commands/commands';
import type { Log } from '../output/read';
import { hasText, printed } from '../screen/plain-text';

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

export async function commandText(
  { log, size }: { log: Log; size: Size },
  stretch: Stretch,
): Promise<{ output: string; truncated: boolean; notes?: string[] }> {
  const end = Math.max(stretch.end ?? log.end, log.start);
  const start = Math.max(stretch.start, log.start);
  const long = end - start > HEAD_BYTES + TAIL_BYTES;
  // Read now, since the log and the command move on while the text is made.
  const headBytes = long && (stretch.head ?? log.read(start, start + HEAD_BYTES));
  const ended = stretch.end !== undefined;
  const {
    text: whole,
    drew: drewBefore,
    fullScreen,
  } = await printed(log.read(long ? end - TAIL_BYTES : start, end), size);
  // A program that died on the alternate screen has ended there.
  const drew = drewBefore || (ended && hasText(fullScreen ?? ''));
  const notes = drew && { notes: ['What a full-screen program drew is not in the output.'] };
  const text = whole.replace(/\n$/, '');
  if (!long && Buffer.byteLength(text) <= FIRST_BYTES + LAST_BYTES)
    return { output: text, truncated: drew || start > stretch.start, ...notes };
  const head = headBytes ? (await printed(headBytes, size)).text : text;
  return { output: first(head) + GAP + last(text), truncated: true, ...notes };
}
