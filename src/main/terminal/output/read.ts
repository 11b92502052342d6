// Reading a log from its end, at a cost that depends on what is asked for and not on how long the log is.
import type { Output, ParsedInput } from '@shared/api';
import { KIB, READ_BYTES } from '@shared/limits';
import type { Size } from '@shared/size';
import { Framer, fromCharacterStart } from '../screen/framer';
import { plainText } from '../screen/plain-text';
import type { ShellLog } from './log';

export type Log = Pick<ShellLog, 'start' | 'end' | 'erasedTo' | 'read'> & Partial<Pick<ShellLog, 'holes'>>;

const LINE_FEED = 0x0a;
/** Enough for the usual 200 lines in one look. */
const FIRST_LOOK_BYTES = 32 * KIB;
/** A tail is trimmed to a line start only if that costs no more than this. */
const LINE_SEARCH_BYTES = 64 * KIB;

/** The log's last `limit` bytes; when that cuts the log, from a line start if one is near. */
export function logTail(log: Log, limit: number): Buffer {
  const from = Math.max(log.start, log.end - limit);
  const bytes = log.read(from, log.end);
  return from === log.erasedTo ? bytes : fromLineStart(bytes);
}

/** For bytes that were cut from a log anywhere: from a line's start if one is near, or else a character's. */
export function fromLineStart(bytes: Buffer): Buffer {
  const lineEnd = bytes.subarray(0, LINE_SEARCH_BYTES).indexOf(LINE_FEED);
  return lineEnd < 0 ? fromCharacterStart(bytes) : bytes.subarray(lineEnd + 1);
}

/** The log between two offsets or, if that is over `limit`, its start, cut between characters. */
export function readPiece(log: Log, from: number, to: number, limit: number): Buffer {
  if (to - from <= limit) return log.read(from, to);
  const bytes = log.read(from, from + limit);
  const lastStart = bytes.findLastIndex((byte) => byte >> 6 !== 0b10);
  return lastStart > 0 ? bytes.subarray(0, lastStart) : bytes;
}

/** Where the last `count` lines start, or -1 if there are no more than that. A final line feed opens no new line. */
function startOfLastLines(bytes: Buffer, count: number): number {
  let at = bytes.length - 1;
  for (let found = 0; found < count; found++) {
    at = at > 0 ? bytes.lastIndexOf(LINE_FEED, at - 1) : -1;
    if (at < 0) return -1;
  }
  return at + 1;
}

/** How far back from `to` the log is unbroken. */
function unbrokenFrom(log: Log, to: number): number {
  return Math.max(log.start, log.holes?.findLast(({ from }) => from < to)?.to ?? 0);
}

function lastLines(log: Log, since: number, count: number): { bytes: Buffer; truncated: boolean } {
  const floor = Math.max(since, unbrokenFrom(log, log.end), log.end - READ_BYTES);
  for (let look = FIRST_LOOK_BYTES; ; look *= 4) {
    const from = Math.max(floor, log.end - look);
    const bytes = log.read(from, log.end);
    const start = startOfLastLines(bytes, count);
    if (start >= 0) return { bytes: bytes.subarray(start), truncated: true };
    if (from === floor) return { bytes: fromCharacterStart(bytes), truncated: floor > since };
  }
}

/** What a person saw of the log between two offsets, or of as much of its end as one read may take. */
export async function readText(
  log: Log,
  size: Size,
  from: number,
  to: number,
): Promise<{ text: string; truncated: boolean }> {
  const floor = Math.min(to, Math.max(from, unbrokenFrom(log, to), to - READ_BYTES));
  const text = await plainText(log.read(floor, to), size);
  return { text: text.replace(/\n$/, ''), truncated: floor > from };
}

type Request = Omit<ParsedInput<'shells.read'>, 'id'>;
type Growing = { log: ShellLog; size: Size; exitCode: number | undefined };
type Answer = Output<'shells.read'>;

/** The log's last lines or, with `max_bytes`, that much of what follows `since`. */
export function readLog(log: Log, size: Size, request: Request): Promise<Answer> {
  return request.max_bytes
    ? readOnwards(log, size, request, request.max_bytes)
    : readLastLines(log, size, request);
}

/** As `readLog`, for a shell's output, which may still grow. */
export async function readOutput({ log, size, exitCode }: Growing, request: Request): Promise<Answer> {
  if (!request.whole_lines) return readLog(log, size, request);
  if (exitCode !== undefined) return { ...(await readLog(log, size, request)), ended: true };
  const { start, erasedTo, holes } = log;
  const from = Math.min(log.end, Math.max(start, request.since, log.end - LINE_SEARCH_BYTES));
  const end = from + log.read(from, log.end).lastIndexOf(LINE_FEED) + 1;
  const upToLine: Log = { start, end, erasedTo, holes, read: (a, b) => log.read(a, b) };
  return { ...(await readLog(upToLine, size, request)), ended: false };
}

/** Stops at the end of a line where there is one. */
async function readOnwards(log: Log, size: Size, request: Request, maxBytes: number): Promise<Answer> {
  const wanted = Math.min(log.end, Math.max(request.since, log.start));
  const from = Math.max(wanted, unbrokenFrom(log, wanted + 1));
  const unbrokenTo = log.holes?.find((hole) => hole.from > from)?.from ?? log.end;
  const slice = log.read(from, Math.min(unbrokenTo, from + maxBytes));
  const more = from + slice.length < log.end;
  const lineEnd = slice.lastIndexOf(LINE_FEED) + 1;
  const whole = !more ? slice : lineEnd > 0 ? slice.subarray(0, lineEnd) : new Framer().push(slice);
  // One sequence may be longer than the whole slice, and the reader must still get past it.
  const bytes = whole.length > 0 ? whole : slice;
  const text =
    request.format === 'text' ? await plainText(bytes, size) : fromCharacterStart(bytes).toString();
  const content = text.replaceAll('\r\n', '\n').replace(/\n$/, '');
  return { content, truncated: more || from > request.since, end: from + bytes.length, more };
}

async function readLastLines(log: Log, size: Size, request: Request): Promise<Answer> {
  const count = Math.max(1, request.tail_lines);
  const { end } = log;
  const { bytes, truncated } = lastLines(log, Math.min(request.since, log.end), count);
  const text = request.format === 'text' ? await plainText(bytes, size) : bytes.toString();
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return {
    content: lines.slice(-count).join('\n'),
    truncated: truncated || lines.length > count,
    end,
  };
}
