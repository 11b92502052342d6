// Finds the secrets that one outgoing file or message adds, a window at a time.
import { findSecrets } from '@system/secrets';
import type { Objects } from './git';
import type { Outgoing } from './outgoing';

export interface Finding {
  kind: string;
  secret: string;
  line: number;
}

interface Window {
  text: string;
  firstLine: number;
  /** A match that starts outside these belongs to a neighbour, which sees all of it. */
  from: number;
  to: number;
}

/** Most source files fit in one. */
const WINDOW_CHARS = 512 * 1024;
/** Longer than the longest private key. */
const MARGIN_CHARS = 16 * 1024;
const UTF16_MARK = /^(\xff\xfe|\xfe\xff)/;

function countLines(text: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

async function* windowsOf(objects: Objects, id: string): AsyncGenerator<Window> {
  let [text, firstLine, from] = ['', 1, 0];
  let utf16: boolean | undefined;
  for await (const chunk of objects.read(id)) {
    utf16 ??= UTF16_MARK.test(chunk);
    text += utf16 ? chunk.replace(UTF16_MARK, '').replaceAll('\0', '') : chunk;
    if (text.length < WINDOW_CHARS) continue;
    yield { text, firstLine, from, to: text.length - MARGIN_CHARS };
    const done = text.length - 2 * MARGIN_CHARS;
    firstLine += countLines(text, done);
    [text, from] = [text.slice(done), MARGIN_CHARS];
  }
  yield { text, firstLine, from, to: text.length };
}

async function anyHas(objects: Objects, ids: string[], secret: string): Promise<boolean> {
  for (const id of ids) {
    for await (const { text } of windowsOf(objects, id)) if (text.includes(secret)) return true;
  }
  return false;
}

/** The lines at the start of a file's earlier version, which need no second look. */
async function earlierLines(objects: Objects, id: string | undefined): Promise<Set<string>> {
  if (id) for await (const { text } of windowsOf(objects, id)) return new Set(text.split('\n'));
  return new Set();
}

/** `earlier` reads the parents' versions while `objects` is in the middle of this one. */
export async function* scan(
  { id, path, before }: Outgoing,
  objects: Objects,
  earlier: Objects,
): AsyncGenerator<Finding> {
  const known = await earlierLines(earlier, before[0]);
  const name = path ?? 'message';
  let headerLines: number | undefined;
  for await (const { text, firstLine, from, to } of windowsOf(objects, id)) {
    headerLines ??= path === undefined ? countLines(text, text.indexOf('\n\n') + 2) : 0;
    if (known.size > 0) {
      // A key that is replaced keeps its first and last lines.
      const added = text.split('\n').filter((line) => !known.has(line) || line.includes('PRIVATE KEY'));
      if (findSecrets(added.join('\n'), name).length === 0) continue;
    }
    for (const { kind, secret, index } of findSecrets(text, name)) {
      if (index < from || index >= to || (await anyHas(earlier, before, secret))) continue;
      yield { kind, secret, line: Math.max(1, firstLine + countLines(text, index) - headerLines) };
    }
  }
}
