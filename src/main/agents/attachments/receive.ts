// Writes a stream to a file while hashing it, holding one chunk at a time.
import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { MESSAGE_FILE_BYTES } from '@shared/attachments';
import { RequestError } from '@shared/errors';

export function checkSize(bytes: number): void {
  if (bytes > MESSAGE_FILE_BYTES)
    throw new RequestError(
      413,
      'That file is larger than 1 GiB, which is the most that a message can carry.',
    );
}

export async function receive(
  chunks: AsyncIterable<Uint8Array>,
  path: string,
): Promise<{ id: string; bytes: number }> {
  const hash = createHash('sha256');
  let bytes = 0;
  const file = await open(path, 'wx', 0o600);
  try {
    for await (const chunk of chunks) {
      checkSize((bytes += chunk.length));
      hash.update(chunk);
      await file.writeFile(chunk);
    }
  } finally {
    await file.close();
  }
  return { id: hash.digest('hex'), bytes };
}
