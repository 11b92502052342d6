// Decodes a document in the test's own process.
import { mkdtemp, readFile, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeDocument } from '../decode/documents';

/** `size` pads the file with zeros that take no room on disk. `version` is the text version's content. */
export async function decodeBytes(
  bytes: string | Uint8Array,
  { mime, size }: { mime?: string; size?: number } = {},
) {
  const folder = await mkdtemp(join(tmpdir(), 'tandem-document-'));
  try {
    const path = join(folder, 'original');
    await writeFile(path, bytes);
    if (size) await truncate(path, size);
    const decoded = await decodeDocument(path, folder, mime);
    const text = decoded.text && join(folder, decoded.text);
    return {
      ...decoded,
      version: text && (await readFile(text, 'utf8')),
      mode: text ? (await stat(text)).mode & 0o777 : undefined,
    };
  } finally {
    await rm(folder, { recursive: true });
  }
}
