// Reads records that are files with one entry of JSON on each line. One may be of any size, half written or damaged.
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createZstdDecompress } from 'node:zlib';
import { parseJson } from '@shared/json';
import { MIB } from '@shared/limits';
import { errorCode } from '@system/errors';
import { Pacer } from '@system/pacer';
import { keepNewest } from '../keep-newest';
import type { Listed } from './records';

/** Room for a message with a picture. Parsing a longer line would hold up every shell, so it is passed over. */
const LINE_BYTES = 8 * MIB;
/** A conversation's first message is within this of its start. */
export const HEAD_BYTES = 2 * LINE_BYTES;
/** Enough to search by, and to make a title of. */
export const FIRST_MESSAGE_CHARS = 500;
/** What is known of this many files is kept, which takes about 10 MB. */
const KNOWN_FILES = 20_000;
/** Files that are read at once. Node has four threads for all of the app's files. */
const READERS = 2;

export interface Range {
  start?: number;
  /** Exclusive. */
  end?: number;
}

/** A fault of the file or its compression counts as its end. */
function atEnd(error: unknown): undefined {
  if (errorCode(error) === undefined) throw error;
  return undefined;
}

/** The paths that are `depth` levels under a folder. */
export async function listUnder(folder: string, depth = 1): Promise<string[]> {
  const paths = ((await readdir(folder).catch(atEnd)) ?? []).map((name) => join(folder, name));
  return depth === 1 ? paths : (await Promise.all(paths.map((path) => listUnder(path, depth - 1)))).flat();
}

/** A compressed file has to be unpacked from its start. */
async function* chunksOf(path: string, { start = 0, end = Infinity }: Range): AsyncGenerator<Buffer> {
  const packed = path.endsWith('.zst');
  const file = createReadStream(path, { start: packed ? 0 : start });
  let at = packed ? 0 : start;
  try {
    for await (const chunk of packed ? pipeline(file, createZstdDecompress(), () => undefined) : file) {
      const bytes = chunk as Buffer;
      if (at + bytes.length > start)
        yield bytes.subarray(Math.max(start - at, 0), Math.min(end - at, bytes.length));
      if ((at += bytes.length) >= end) return;
    }
  } catch (error) {
    atEnd(error);
  }
}

/** The length of its text, which for a compressed file is known only by unpacking it. */
export async function lengthOf(path: string): Promise<number> {
  if (!path.endsWith('.zst')) return (await stat(path).catch(atEnd))?.size ?? 0;
  let length = 0;
  for await (const chunk of chunksOf(path, {})) length += chunk.length;
  return length;
}

/** Each entry whose line has one of `marks`. A line that the range cuts is no JSON, and so is passed over. */
export async function* entriesIn(path: string, marks: readonly string[], range: Range = {}): AsyncGenerator {
  const pacer = new Pacer();
  let [parts, length]: [Buffer[], number] = [[], 0];
  const take = (): unknown => {
    const line = length > LINE_BYTES ? undefined : Buffer.concat(parts);
    [parts, length] = [[], 0];
    return line && marks.some((mark) => line.includes(mark)) ? parseJson(line.toString().trim()) : undefined;
  };
  for await (const chunk of chunksOf(path, range)) {
    for (let from = 0; from < chunk.length;) {
      const stop = chunk.indexOf(10, from);
      const part = chunk.subarray(from, stop === -1 ? undefined : stop);
      if ((length += part.length) <= LINE_BYTES) parts.push(part);
      if (stop === -1) break;
      from = stop + 1;
      const entry = take();
      if (entry !== undefined) yield entry;
      if (pacer.due) await pacer.giveWay();
    }
  }
  const last = take();
  if (last !== undefined) yield last;
}

/** The range of a file's last bytes. */
export async function endOf(path: string, bytes: number): Promise<Required<Range>> {
  const end = await lengthOf(path);
  return { start: Math.max(end - bytes, 0), end };
}

export type Described = Omit<Listed, 'updatedMs'> & { cwd?: string | undefined };

const known = new Map<string, { stamp: string; described: Described | undefined }>();

/** Describes each of the files that has changed since then. A file is read again only when it has changed. */
export async function describeAll(
  paths: readonly string[],
  sinceMs: number,
  describe: (path: string) => Promise<Described | undefined>,
): Promise<(Described & Listed)[]> {
  const found: (Described & Listed)[] = [];
  const waiting = paths.values();
  const work = async (): Promise<void> => {
    for (const path of waiting) {
      const file = await stat(path).catch(atEnd);
      if (!file?.isFile() || file.mtimeMs < sinceMs) continue;
      const stamp = `${file.mtimeMs} ${file.size}`;
      const before = known.get(path);
      const described = before?.stamp === stamp ? before.described : await describe(path);
      if (before?.stamp !== stamp) {
        // A slice of a string keeps all of the string alive, and a copy does not.
        const firstMessage = Buffer.from(
          described?.firstMessage.slice(0, FIRST_MESSAGE_CHARS) ?? '',
        ).toString();
        known.set(path, { stamp, described: described && Object.assign(described, { firstMessage }) });
        keepNewest(known, KNOWN_FILES);
      }
      if (described) found.push({ ...described, updatedMs: Math.round(file.mtimeMs) });
    }
  };
  await Promise.all(Array.from({ length: READERS }, work));
  return found;
}
