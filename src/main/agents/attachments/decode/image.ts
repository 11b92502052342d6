// Makes an image's thumbnail, and the copy that is sent to agents.
import { createReadStream } from 'node:fs';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { MagickFormat } from '@imagemagick/magick-wasm';
import { Transformer } from '@napi-rs/image';
import type { Decoded } from '@shared/decoded';
import { messageOf } from '@shared/errors';
import { MIB } from '@shared/limits';
import { type Header, readHeader, type Size } from './header';
import type { MagickFile } from './magick';
import {
  isFlat,
  isTransparent,
  onWhite,
  type Picture,
  shrunk,
  transformerOf,
  upright,
  uprightSize,
} from './picture';

/** Beyond either, a small file can unpack to more memory than the machine has. */
const SIDE_PIXELS = 16_384;
const ALL_PIXELS = 200_000_000;
/** The library needs the whole file in memory. No camera's JPEG is this large. */
const FILE_BYTES = 256 * MIB;
const TOO_LONG = `it is over ${FILE_BYTES / MIB} MiB`;
/** Of a longer file only this much is read, to tell its size. It is room for a JPEG's previews and colour profile. */
const HEADER_BYTES = 16 * MIB;
/** Some models refuse a larger image once a request holds many. */
const SEND_EDGE_PIXELS = 2000;
/** The strictest model allows 5 MB of base64, which takes four bytes for every three. */
const SEND_BYTES = (5_000_000 / 4) * 3;
/** A tile on a dense screen. */
const THUMB_EDGE_PIXELS = 256;
/** At the last, even pure noise of the largest size fits. */
const JPEG_QUALITIES = [85, 70, 40];
const JPEG_END = Buffer.from([0xff, 0xd9]);

interface Encoded {
  bytes: Buffer;
  mime: 'image/png' | 'image/jpeg';
}

const asFile = (reason: string): Decoded => ({
  kind: 'file',
  note: `not shown as an image, since ${reason}`,
});

function encode(picture: Picture, lossless: boolean): Encoded {
  if (lossless) {
    const bytes = transformerOf(picture).pngSync();
    if (bytes.length <= SEND_BYTES) return { bytes, mime: 'image/png' };
  }
  const opaque = onWhite(picture);
  for (const quality of JPEG_QUALITIES) {
    const bytes = transformerOf(opaque).jpegSync(quality);
    if (bytes.length <= SEND_BYTES) return { bytes, mime: 'image/jpeg' };
  }
  throw new Error('it could not be made small enough');
}

/** A PNG is most often a screenshot, whatever it shows, and a JPEG has already lost what PNG would keep. */
const suitsPng = (picture: Picture, mime: string): boolean =>
  mime !== 'image/jpeg' &&
  (mime === 'image/png' || mime === 'image/gif' || isTransparent(picture) || isFlat(picture));

async function save(
  folder: string,
  name: string,
  { bytes, mime }: Encoded,
): Promise<{ file: string; mime: string }> {
  const file = `${name}.${mime === 'image/png' ? 'png' : 'jpg'}`;
  await writeFile(join(folder, file), bytes, { mode: 0o600 });
  return { file, mime };
}

function reasonFor(error: unknown): string {
  const message = messageOf(error);
  if (/limit/i.test(message)) return 'it would take too much memory';
  return /not support|unsupported/i.test(message) ? 'Tandem cannot read this form of it' : 'it is damaged';
}

/** Why a picture is too large to decode, if it is. */
function excess({ width, height }: Size): string | undefined {
  if (Math.max(width, height) > SIDE_PIXELS) return 'it is over 16,384 px on a side';
  return width * height > ALL_PIXELS ? 'it is over 200 megapixels' : undefined;
}

/** `read` gives the picture upright, at the size that is sent. It throws if the file is damaged. */
async function makeCopies(
  folder: string,
  mime: string,
  header: Header,
  read: () => Picture,
): Promise<Decoded> {
  const known = { mime, ...uprightSize(header, header.orientation) };
  const reason = excess(header);
  if (reason) return { ...known, ...asFile(reason) };
  let picture: Picture;
  try {
    picture = read();
  } catch (error) {
    return { ...known, ...asFile(reasonFor(error)) };
  }
  const send = encode(picture, suitsPng(picture, mime));
  const small = shrunk(transformerOf(picture), picture, THUMB_EDGE_PIXELS);
  const thumb = encode(small, send.mime === 'image/png');
  return {
    ...known,
    kind: 'image',
    send: {
      ...(await save(folder, 'send', send)),
      width: picture.width,
      height: picture.height,
      bytes: send.bytes.length,
    },
    thumb: await save(folder, 'thumb', thumb),
    note: header.hasMore ? `only its first ${mime === 'image/tiff' ? 'page' : 'frame'} is shown` : undefined,
  };
}

const isTooLong = async (path: string): Promise<boolean> => (await stat(path)).size > FILE_BYTES;

/**
 * The library fills in what is missing from a JPEG, and says nothing. A preview has an end marker too, so the search
 * starts at the picture's own frame, which states its depth and size.
 */
function isCutJpeg(bytes: Buffer, { width, height }: Size): boolean {
  const frame = bytes.indexOf(Uint8Array.of(8, height >> 8, height, width >> 8, width));
  return !bytes.includes(JPEG_END, Math.max(0, frame));
}

export async function decodeRaster(path: string, folder: string, mime: string): Promise<Decoded> {
  const tooLong = await isTooLong(path);
  const bytes = await (tooLong ? buffer(createReadStream(path, { end: HEADER_BYTES })) : readFile(path));
  const header = readHeader(bytes);
  if (!header) return { mime, ...asFile('it is damaged, or in a form that Tandem cannot read') };
  if (tooLong) return { mime, ...uprightSize(header, header.orientation), ...asFile(TOO_LONG) };
  const decoded = await makeCopies(folder, mime, header, () =>
    upright(shrunk(new Transformer(bytes), header, SEND_EDGE_PIXELS), header.orientation),
  );
  const cutShort = decoded.send && mime === 'image/jpeg' && isCutJpeg(bytes, header);
  return cutShort ? { ...decoded, note: 'cut short, so part of it may be missing' } : decoded;
}

export async function decodeWithMagick(
  path: string,
  folder: string,
  mime: string,
  format: MagickFormat,
): Promise<Decoded> {
  if (await isTooLong(path)) return { mime, ...asFile(TOO_LONG) };
  // Loaded on demand, since compiling it takes longer than most pictures do.
  const [{ openWithMagick }, bytes] = await Promise.all([import('./magick'), readFile(path)]);
  let file: MagickFile;
  try {
    file = openWithMagick(bytes, format);
  } catch (error) {
    return { mime, ...asFile(reasonFor(error)) };
  }
  return makeCopies(folder, mime, file.header, () => {
    const picture = file.read();
    return shrunk(transformerOf(picture), picture, SEND_EDGE_PIXELS);
  });
}
