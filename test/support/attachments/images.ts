// Images for tests and benchmarks, made on the spot. It imports nothing of the project, so any Node can load it.
import { createCipheriv } from 'node:crypto';
import { Transformer } from '@napi-rs/image';

export type Color = readonly [red: number, green: number, blue: number, alpha?: number];

/** Clockwise from the top left, the quarters of `quarters`. */
export const QUARTERS: Color[] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 0],
];

/** Encode it with `pngSync()`, `jpegSync()` and the like. */
export function paint(width: number, height: number, colorAt: (x: number, y: number) => Color): Transformer {
  const pixels = new Uint8Array(width * height * 4).fill(255);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) pixels.set(colorAt(x, y), (y * width + x) * 4);
  return Transformer.fromRgbaPixels(pixels, width, height);
}

export const quarters = (width: number, height: number) =>
  paint(width, height, (x, y) => QUARTERS[y < height / 2 ? +(x >= width / 2) : 3 - +(x >= width / 2)]!);

/** A PNG like a dark editor: a title bar, a side bar and coloured lines. Each `seed` gives another. */
export function screenshot(width = 1280, height = 800, seed = 0): Buffer {
  const inks: Color[] = [
    [122, 162, 247],
    [158, 206, 106],
    [192, 202, 245],
  ];
  const [title, side, page]: Color[] = [
    [52, 56, 74],
    [34, 36, 50],
    [26, 27, 38 + (seed % 8)],
  ];
  return paint(width, height, (x, y) => {
    if (y < height / 20) return title!;
    if (x < width / 6) return side!;
    const line = Math.floor(y / 20) + seed;
    const inked = y % 20 < 8 && x > width / 5 && x < width * (0.4 + ((line * 7) % 11) / 20) && x % 70 < 58;
    return inked ? inks[(line + Math.floor(x / 70)) % 3]! : page!;
  }).pngSync();
}

/** Bytes that do not compress, and are the same for the same seed. */
export const noise = (length: number, seed = 0): Buffer =>
  createCipheriv('aes-128-ctr', Buffer.from(String(seed).padStart(16)), Buffer.alloc(16)).update(
    Buffer.alloc(length),
  );

/** A gradient under grain, which at 255 leaves nothing but noise. */
export function grainy(width: number, height: number, { seed = 0, grain = 32 } = {}): Transformer {
  const pixels = noise(width * height * 4, seed);
  const [rough, smooth] = [grain / 255, 255 - grain];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      pixels[at] = pixels[at]! * rough + (smooth * x) / width;
      pixels[at + 1] = pixels[at + 1]! * rough + (smooth * y) / height;
      pixels[at + 2] = pixels[at + 2]! * rough + smooth / 2;
      pixels[at + 3] = 255;
    }
  }
  return Transformer.fromRgbaPixels(pixels, width, height);
}

/** A JPEG that compresses about as well as a camera's. */
export const photo = (width = 4000, height = 3000, seed = 0): Buffer =>
  grainy(width, height, { seed }).jpegSync(90);

/** EXIF with an orientation and a GPS latitude. */
export function exif(orientation: number): Buffer {
  const words = [
    [0x4d4d, 42, 0, 8],
    // Two tags: the orientation, and where the GPS directory is.
    [2, 0x0112, 3, 0, 1, orientation, 0, 0x8825, 4, 0, 1, 0, 38, 0, 0],
    // Two more: north, and where the degrees, minutes and seconds are.
    [2, 1, 2, 0, 2, 0x4e00, 0, 2, 5, 0, 3, 0, 68, 0, 0],
    [0, 51, 0, 1, 0, 28, 0, 1, 0, 40, 0, 1],
  ].flat();
  return Buffer.from(words.flatMap((word) => [word >> 8, word & 255]));
}

/** A JPEG of `quarters`, stored at this size, with an orientation and a GPS tag. */
export function orientedJpeg(orientation = 6, width = 40, height = 20): Buffer {
  const jpeg = quarters(width, height).jpegSync(95);
  const body = Buffer.concat([Buffer.from('Exif\0\0'), exif(orientation)]);
  return Buffer.concat([
    jpeg.subarray(0, 2),
    Buffer.from([0xff, 0xe1, 0, body.length + 2]),
    body,
    jpeg.subarray(2),
  ]);
}

/** An image's size and pixels as they are stored, whatever its EXIF says. */
export function look(image: Uint8Array) {
  const { width, height, format } = new Transformer(image).metadataSync();
  const pixels = new Transformer(image).rawPixelsSync();
  const channels = pixels.length / width / height;
  const at = (x: number, y: number) => {
    const start = (Math.floor(y) * width + Math.floor(x)) * channels;
    return [...pixels.subarray(start, start + channels)];
  };
  return { width, height, format, at };
}

/** `quarters(96, 64)` with an EXIF block, from libheif's encoder. Nothing in the project can write HEIC. */
export const HEIC = Buffer.from(
  'AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAYBtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAA' +
    'AA5waXRtAAAAAAABAAAANGlsb2MAAAAAREAAAgABAAAAAAGkAAEAAAAAAAAAQAACAAAAAAHkAAEAAAAAAAAAHgAAADhpaW5mAAAA' +
    'AAACAAAAFWluZmUCAAAAAAEAAGh2YzEAAAAAFWluZmUCAAABAAIAAEV4aWYAAAAAv2lwcnAAAAChaXBjbwAAAHVodmNDAQNwAAAA' +
    'AAAAAAAAHvAA/P34+AAADwMgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQCEAAQAoQgEBA3AAAAMAkAAAAwAAAwAeoDCBBZbq' +
    'SSmubAgAAAMACAAAAwAIQCIAAQAHRAHBcrAiQAAAABRpc3BlAAAAAAAAAGAAAABAAAAAEHBpeGkAAAAAAwgICAAAABZpcG1hAAAA' +
    'AAAAAAEAAQOBAoMAAAAaaXJlZgAAAAAAAAAOY2RzYwACAAEAAQAAAGZtZGF0AAAAPCgBrxmA93yFN//4oYf+a1r/r+C7T4Xw0+fw' +
    'VR/xiggDDl4+9xd/4P6376ymNPt/+ybkfCr7+KBGnd3LnwAAAABNTQAqAAAACAABARIAAwAAAAEABgAAAAAAAA==',
  'base64',
);
