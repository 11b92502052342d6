// Adobe's character maps, which a PDF in Chinese, Japanese or Korean may name and not embed. They come with pdf.js.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A build has its own copy, since the rest of their package is not installed with it. */
const BUILT = join(import.meta.dirname, 'cmaps');

export async function readCharacterMap(name: string): Promise<Uint8Array> {
  const folder = existsSync(BUILT) ? BUILT : fileURLToPath(import.meta.resolve('pdfjs-dist/cmaps'));
  return new Uint8Array(await readFile(join(folder, basename(name))));
}
