// Tells a file's type from its content, and loads only the decoder for that type.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import type { MagickFormat } from '@imagemagick/magick-wasm';
import { fileTypeFromFile } from 'file-type';
import type { Decoded } from '@shared/decoded';
import { lookUp } from '@shared/look-up';
import { errorCode } from '@system/errors';
import { isRaster, readHeader } from './header';
import { EMPTY } from './job';

/** ImageMagick's name for each type that it is given. */
const MAGICK_FORMATS: Record<string, MagickFormat> = {
  'image/heic': 'HEIC',
  'image/heic-sequence': 'HEIC',
  'image/heif': 'HEIF',
  'image/heif-sequence': 'HEIF',
  'image/avif': 'AVIF',
  'image/jxl': 'JXL',
  'image/x-adobe-dng': 'DNG',
  'image/gif': 'GIF',
  'image/tiff': 'TIFF',
  'image/jp2': 'JP2',
  'image/x-icon': 'ICO',
};

/** file-type knows a GIF by three letters, with which a text can start too. */
async function isGif(path: string): Promise<boolean> {
  return /^GIF8[79]a/.test(await text(createReadStream(path, { end: 5 })));
}

async function sniff(path: string): Promise<string | undefined> {
  try {
    const mime = (await fileTypeFromFile(path))?.mime;
    if (mime === 'image/gif' && !(await isGif(path))) return undefined;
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
    // A BMP is known by only two letters, with which a text can start too.
    if (header || mime !== 'image/bmp')
      return (await import('./image')).decodeRaster(path, folder, mime, header);
    mime = undefined;
  }
  const format = mime && lookUp(MAGICK_FORMATS, mime);
  if (mime && format) return (await import('./image')).decodeWithMagick(path, folder, mime, format);
  if (mime?.startsWith('image/') && mime !== 'image/svg+xml')
    return { mime, kind: 'file', note: 'not shown as an image, since Tandem cannot read this format' };
  return (await import('./documents')).decodeDocument(path, folder, mime);
}
