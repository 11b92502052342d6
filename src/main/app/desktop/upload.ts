// A file that the window attaches, as the body of an upload.
import { open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { MessagePortMain } from 'electron';
import type { UploadSource } from '@shared/bridge';
import { messageOf, RequestError } from '@shared/errors';
import { KIB } from '@shared/limits';
import { errorCode } from '@system/errors';
import type { Call } from '../../api/operations/handler';

/** Hashing this much keeps a keystroke waiting for well under a millisecond. */
const CHUNK_BYTES = 256 * KIB;
const PROGRESS_MS = 100;

const REASONS: Record<string, string> = {
  ENOENT: 'it is no longer there',
  EACCES: 'you do not have permission',
  EPERM: 'you do not have permission',
  EBUSY: 'another program is using it',
};

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    const reason = REASONS[errorCode(error) ?? ''] ?? messageOf(error);
    throw new RequestError(400, `${basename(path)} cannot be read: ${reason}.`);
  };
}

/** One buffer serves the whole file. */
async function* chunksOf(source: UploadSource): AsyncGenerator<Uint8Array> {
  if ('bytes' in source) {
    const bytes = new Uint8Array(source.bytes);
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
    return;
  }
  const file = await open(source.path).catch(unreadable(source.path));
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let length; (length = (await file.read(buffer)).bytesRead) > 0;) yield buffer.subarray(0, length);
  } finally {
    await file.close();
  }
}

async function lengthOf(source: UploadSource): Promise<number> {
  if ('bytes' in source) return source.bytes.byteLength;
  const found = await stat(source.path).catch(unreadable(source.path));
  // Opening a pipe or a device could wait for ever.
  if (!found.isFile()) throw new RequestError(400, `${basename(source.path)} is not an ordinary file.`);
  return found.size;
}

/** `port` is told of progress. A message from it, or its closing, cancels. */
export async function uploadBody(source: UploadSource, port: MessagePortMain): Promise<Call['body']> {
  let cancelled = false;
  const cancel = (): void => void (cancelled = true);
  port.on('message', cancel).on('close', cancel).start();
  async function* reported(): AsyncGenerator<Uint8Array> {
    let [done, toldAt] = [0, 0];
    for await (const chunk of chunksOf(source)) {
      if (cancelled) throw new RequestError(409, 'Attaching it was cancelled.');
      yield chunk;
      done += chunk.length;
      if (performance.now() - toldAt < PROGRESS_MS) continue;
      toldAt = performance.now();
      port.postMessage(done);
    }
    port.postMessage(done);
  }
  return { chunks: reported(), length: await lengthOf(source) };
}
