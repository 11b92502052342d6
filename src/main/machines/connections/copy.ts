// Copies a file to the other end of a connection, so that a program there can open what was pasted.
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Remote } from '@shared/connection';
import { messageOf, RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { singleQuote } from '@system/paths';
import type { System } from '@system/system';
import { lastWords } from '../run';
import type { Connections } from './connections';

/** A gigabyte, at five megabits a second. */
const COPY_MS = 30 * 60_000;

export interface CopyRequest {
  remote: Remote;
  path: string;
  pane: PaneId | undefined;
  signal: AbortSignal;
}

/** Gives its path there: the same name, in a new private folder among that machine's temporary files. */
export async function copyTo(
  system: System,
  connections: Connections,
  request: CopyRequest,
): Promise<string> {
  const { remote, path, pane, signal } = request;
  const name = basename(path);
  const failure = (status: 400 | 409, cause: string): RequestError =>
    new RequestError(status, `${name} was not copied to ${remote.name}: ${cause}.`);
  if (!system.isFile(path))
    throw failure(
      400,
      system.isDirectory(path) ? 'it is a folder, and only files are copied' : 'there is no such file',
    );
  const file = await open(path).catch((error: unknown) => Promise.reject(failure(400, messageOf(error))));
  try {
    const { size } = await file.stat();
    const script = [
      'folder=$(mktemp -d "${TMPDIR:-/tmp}/tandem-paste.XXXXXX") || exit',
      `file=$folder/${singleQuote(name)}`,
      // A broken connection looks like the end of the file.
      `if cat >"$file" && [ $(wc -c <"$file") -ge ${size} ]; then printf '\\ncopied %s\\n' "$folder"`,
      'else rm -rf "$folder"; exit 1; fi',
    ].join('\n');
    const input = file.createReadStream({ autoClose: false });
    const ran = await connections.run(remote, script, { input, pane, signal, timeoutMs: COPY_MS });
    const [, folder] = /^copied (.+)$/m.exec(ran.output) ?? [];
    if (!folder) throw failure(409, lastWords(ran) || 'the copy was cut short');
    return `${folder}/${name}`;
  } finally {
    await file.close();
  }
}
