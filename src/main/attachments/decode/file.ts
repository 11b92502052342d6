// Tells a file's type from its content, and loads only the decoder for that type.
import { stat } from 'node:fs/promises';
import { fileTypeFromFile } from 'file-type';
import type { Decoded } from '@shared/decoded';
import { errorCode } from '../../platform/errors';
import { isRaster, readHeader } from './header';
import { EMPTY } from './job';

/** Known by only two or three letters, with which a text can start too. */
const WEAKLY_SIGNED = ['image/bmp', 'image/gif'];

async function sniff(path: string): Promise<string | undefined> {
  try {
    const mime = (await fileTypeFromFile(path))?.mime;
    return mime === 'image/apng' ? 'image/png' : mime;
  } catch (error) {
    // Unless the system failed, this is a container too damaged to look into.
    if (typeof errorCode(error) === 'string') throw error;
    return undefined;
  }
}

export async function decodeFile(path: string, folder: string): Promise<Decoded> {
  if ((await stat(path)).size === 0) return { kind: 'file', note: EMPTY };
  let mime = await sniff(path);
  if (isRaster(mime)) {
    const header = readHeader(path, mime);
    if (header || !WEAKLY_SIGNED.includes(mime))
      return (await import('./image')).decodeImage(path, folder, mime, header);
    mime = undefined;
  }
  if (mime?.startsWith('image/') && mime !== 'image/svg+xml')
    return { mime, kind: 'file', note: 'not shown as an image, since Tandem cannot read this format' };
  return (await import('./documents')).decodeDocument(path, folder, mime);
}
