// What a file that is not a raster image holds, and its UTF-8 text version.
import { open } from 'node:fs/promises';
import type { Decoded } from '@shared/decoded';
import { Source } from './documents/source.ts';
import { decodeText } from './documents/text.ts';

/**
 * `mime` is what file-type saw in the content. A fault in the file is a note; only a fault of the machine, such as a
 * full disk, rejects.
 */
export async function decodeDocument(
  path: string,
  folder: string,
  mime: string | undefined,
): Promise<Decoded> {
  const handle = await open(path);
  try {
    const source = new Source(handle, (await handle.stat()).size);
    return { ...(mime && { mime }), ...(await decodeText(source, folder)) };
  } finally {
    await handle.close();
  }
}
