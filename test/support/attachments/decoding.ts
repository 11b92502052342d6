// Decodes a document or a picture in the test's own process.
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { mkdtemp, readFile, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeDocument } from '@main/agents/attachments/decode/documents';
import { decodeFile } from '@main/agents/attachments/decode/file';
import { scratchFolder } from '../system/scratch';
import { look, QUARTERS } from './images';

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

export async function decodePicture(content: Uint8Array | string, paddedTo?: number) {
  const folder = scratchFolder();
  const path = join(folder, 'original');
  writeFileSync(path, content);
  if (paddedTo) truncateSync(path, paddedTo);
  const decoded = await decodeFile(path, folder);
  const read = (form: 'send' | 'thumb') => readFileSync(join(folder, decoded[form]!.file));
  return { decoded, read };
}

/** Which of `QUARTERS` each of its quarters is, clockwise from the top left. */
export function quartersOf(image: Buffer): string {
  const { width, height, at } = look(image);
  return [
    at(width / 4, height / 4),
    at(width * 0.75, height / 4),
    at(width * 0.75, height * 0.75),
    at(width / 4, height * 0.75),
  ]
    .map((seen) =>
      QUARTERS.findIndex((color) => color.every((value, index) => Math.abs(value! - seen[index]!) < 40)),
    )
    .join('');
}
