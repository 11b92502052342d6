// What a file that is not a raster image holds, and its UTF-8 text version.
import { open } from 'node:fs/promises';
import type { Decoded } from '@shared/decoded';
import { COMPOUND_MAGIC, isProtectedOffice } from './documents/compound.ts';
import { decodeZip } from './documents/office.ts';
import { decodePdf, isPdf } from './documents/pdf.ts';
import { Source } from './documents/source.ts';
import { decodeText } from './documents/text.ts';
import { ENCRYPTED, withoutText } from './documents/unreadable.ts';

/** file-type goes by the first bytes, and so takes some text for a program, a picture or a sound. */
const TEXT_TYPES = /^text\/|xml|json|rtf|postscript|eps|pgp|regedit|stl/;

async function decode(source: Source, folder: string, mime: string | undefined): Promise<Decoded> {
  const start = await source.read(0, COMPOUND_MAGIC.length);
  if (start.toString('latin1', 0, 4) === 'PK\x03\x04') return decodeZip(source, folder, mime);
  if (start.equals(COMPOUND_MAGIC)) {
    return (await isProtectedOffice(source))
      ? { kind: 'document', note: withoutText(ENCRYPTED) }
      : { mime, kind: 'file' };
  }
  if ((!mime || mime === 'application/pdf') && (await isPdf(source))) return decodePdf(source, folder);
  const decoded = await decodeText(source, folder);
  return decoded.kind === 'text' && !TEXT_TYPES.test(mime ?? '') ? decoded : { mime, ...decoded };
}

/**
 * `mime` is what file-type saw in the content; the result's is the one to keep. A fault in the file is a note. Only a
 * fault of the machine, such as a full disk, rejects.
 */
export async function decodeDocument(
  path: string,
  folder: string,
  mime: string | undefined,
): Promise<Decoded> {
  const handle = await open(path);
  try {
    return await decode(new Source(handle, (await handle.stat()).size), folder, mime);
  } finally {
    await handle.close();
  }
}
