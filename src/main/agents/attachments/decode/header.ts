// An image's size and orientation, from a few small reads. The decoder tells them only once it has decoded it all.
import { closeSync, openSync, readSync } from 'node:fs';

export interface Size {
  width: number;
  height: number;
}

/** The size is as stored, before it is turned upright. */
export interface Header extends Size {
  /** As EXIF numbers it, from 1 for upright to 8. */
  orientation?: number;
  /** Where a JPEG's frame starts, which is past any preview. */
  frameAt?: number;
  /** More frames or pages follow the first. */
  hasMore?: boolean;
}

/** Gives fewer bytes at the end of the file, so that taking a number from there throws a `RangeError`. */
type Read = (at: number, length: number) => Buffer;

/** Real files have their header within far fewer segments, and their EXIF within fewer chunks. */
const MOST_PARTS = 20_000;
const ORIENTATION_TAG = 274;
const ANIMATED_WEBP = 0x02;

function unlessCutShort<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** EXIF has the form of a TIFF's first directory. */
function tiffTags(read: Read, start: number): Map<number, number> {
  const little = read(start, 2).toString('latin1') === 'II';
  const number = (at: number, bytes: number): number =>
    read(start + at, bytes)[little ? 'readUIntLE' : 'readUIntBE'](0, bytes);
  const tags = new Map<number, number>();
  const directory = number(4, 4);
  for (let index = 0, count = number(directory, 2); index < count; index++) {
    const at = directory + 2 + index * 12;
    const isShort = number(at + 2, 2) === 3;
    tags.set(number(at, 2), number(at + 8, isShort ? 2 : 4));
  }
  return tags;
}

const hasExifPrefix = (read: Read, at: number): boolean => read(at, 6).toString('latin1') === 'Exif\0\0';

/** Damaged EXIF does not spoil the picture. */
const orientationAt = (read: Read, at: number): number | undefined =>
  unlessCutShort(() => tiffTags(read, hasExifPrefix(read, at) ? at + 6 : at).get(ORIENTATION_TAG));

function png(read: Read): Header {
  const head = read(16, 8);
  const size: Header = { width: head.readUInt32BE(0), height: head.readUInt32BE(4) };
  for (let part = 0, at = 8; part < MOST_PARTS; part++) {
    const chunk = read(at, 8);
    if (chunk.length < 8) break;
    const name = chunk.toString('latin1', 4);
    if (name === 'acTL') size.hasMore = true;
    if (name === 'eXIf') size.orientation = orientationAt(read, at + 8);
    at += 12 + chunk.readUInt32BE(0);
  }
  return size;
}

function jpeg(read: Read): Header | undefined {
  let orientation: number | undefined;
  for (let part = 0, at = 2; part < MOST_PARTS; part++) {
    const segment = read(at, 9);
    const marker = segment.readUInt8(1);
    // Padding between segments.
    if (segment[0] !== 0xff || marker === 0xff || marker === 0) at++;
    else if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker))
      return { width: segment.readUInt16BE(7), height: segment.readUInt16BE(5), orientation, frameAt: at };
    else {
      if (marker === 0xe1 && hasExifPrefix(read, at + 4)) orientation ??= orientationAt(read, at + 4);
      at += 2 + segment.readUInt16BE(2);
    }
  }
  return undefined;
}

function webp(read: Read): Header {
  const head = read(12, 18);
  const form = head.toString('latin1', 0, 4);
  if (form === 'VP8 ')
    return { width: head.readUInt16LE(14) & 0x3fff, height: head.readUInt16LE(16) & 0x3fff };
  if (form === 'VP8L') {
    const bits = head.readUInt32LE(9);
    return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 };
  }
  const hasMore = (head.readUInt8(8) & ANIMATED_WEBP) !== 0;
  const size = { width: head.readUIntLE(12, 3) + 1, height: head.readUIntLE(15, 3) + 1, hasMore };
  for (let part = 0, at = 12; part < MOST_PARTS; part++) {
    const chunk = read(at, 8);
    if (chunk.length < 8) break;
    if (chunk.toString('latin1', 0, 4) === 'EXIF')
      return { ...size, orientation: orientationAt(read, at + 8) };
    at += 8 + 2 * Math.ceil(chunk.readUInt32LE(4) / 2);
  }
  return size;
}

function bmp(read: Read): Header | undefined {
  const head = read(14, 12);
  const length = head.readUInt32LE(0);
  if (length === 12) return { width: head.readUInt16LE(4), height: head.readUInt16LE(6) };
  // The longest header that there is. A negative height means that the rows run downwards.
  return length > 124 ? undefined : { width: head.readInt32LE(4), height: Math.abs(head.readInt32LE(8)) };
}

const PARSERS = {
  'image/png': png,
  'image/jpeg': jpeg,
  'image/webp': webp,
  'image/bmp': bmp,
};
export type Raster = keyof typeof PARSERS;

export const isRaster = (mime: string | undefined): mime is Raster =>
  mime !== undefined && Object.hasOwn(PARSERS, mime);

/** Undefined if it is damaged. */
export function readHeader(path: string, mime: Raster): Header | undefined {
  const file = openSync(path, 'r');
  const read: Read = (at, length) => {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, at));
  };
  try {
    const header = unlessCutShort(() => PARSERS[mime](read));
    return header && header.width > 0 && header.height > 0 ? header : undefined;
  } finally {
    closeSync(file);
  }
}
