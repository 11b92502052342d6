// Tells a file's type from its content, and loads only the decoder for that type.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { MagickFormat } from '@imagemagick/magick-wasm';
import { fileTypeFromFile } from 'file-type';
import type { Decoded } from '@shared/decoded';
import { lookUp } from '@shared/look-up';
import { errorCode } from '@system/errors';
import { EMPTY } from './job';

/** The types that the native library decodes. */
const RASTERS = ['image/png', 'image/jpeg', 'image/webp', 'image/bmp'];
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
/** file-type knows these by two or three letters, with which a text can start too. A BMP states its header's length. */
const FULL_SIGNATURES: Record<string, RegExp> = {
  'image/gif': /^GIF8[79]a/,
  'image/bmp': /^BM.{12}[\x0c-\x7c]\0\0\0/s,
};

async function startOf(path: string): Promise<string> {
  return (await buffer(createReadStream(path, { end: 31 }))).toString('latin1');
}

async function sniff(path: string): Promise<string | undefined> {
  try {
    const mime = (await fileTypeFromFile(path))?.mime;
    const signature = mime && lookUp(FULL_SIGNATURES, mime);
    if (signature && !signature.test(await startOf(path))) return undefined;
    return mime === 'image/apng' ? 'image/png' : mime;
  } catch (error) {
    // Unless the system failed, this is a container too damaged to look into.
    if (typeof errorCode(error) === 'string') throw error;
    return undefined;
  }
}

export async function decodeFile(path: string, folder: string): Promise<Decoded> {
  if ((await stat(path)).size === 0) return { kind: 'file', note: EMPTY };
  const mime = await sniff(path);
  if (mime && RASTERS.includes(mime)) return (await import('./image')).decodeRaster(path, folder, mime);
  const format = mime && lookUp(MAGICK_FORMATS, mime);
  if (mime && format) return (await import('./image')).decodeWithMagick(path, folder, mime, format);
  if (mime?.startsWith('image/') && mime !== 'image/svg+xml')
    return { mime, kind: 'file', note: 'not shown as an image, since Tandem cannot read this format' };
  return (await import('./documents')).decodeDocument(path, folder, mime);
}
