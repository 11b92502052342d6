import { ColorSpace, ColorType, MagickImage, MagickImageCollection } from '@imagemagick/magick-wasm';
import { expect, test } from 'vitest';
import { decodePicture, quartersOf } from '@test/support/attachments/decoding';
import { HEIC, quarters } from '@test/support/attachments/images';
import './magick';

function saved(format, { frames = 1, set = {} } = {}) {
  return MagickImageCollection.use((all) => {
    for (let count = 0; count < frames; count++) all.push(MagickImage.create(quarters(96, 64).pngSync()));
    for (const image of all) Object.assign(image, set);
    return all.write(format, (bytes) => Buffer.from(bytes));
  });
}

test.each([
  ['HEIC', 'image/heic', () => HEIC],
  ['AVIF', 'image/avif', () => saved('AVIF')],
  ['JPEG XL', 'image/jxl', () => saved('JXL')],
  ['JPEG 2000', 'image/jp2', () => saved('JP2')],
  ['an icon', 'image/x-icon', () => saved('ICO')],
  ['BigTIFF', 'image/tiff', () => saved('TIFF64')],
  ['a TIFF with a palette', 'image/tiff', () => saved('TIFF', { set: { colorType: ColorType.Palette } })],
  ['a TIFF in CMYK', 'image/tiff', () => saved('TIFF', { set: { colorSpace: ColorSpace.CMYK } })],
])('%s is a picture', async (_, mime, bytes) => {
  const { decoded, read } = await decodePicture(bytes());
  expect(decoded).toMatchObject({ kind: 'image', mime, width: 96, height: 64, note: undefined });
  expect(quartersOf(read('send'))).toBe('0123');
  expect(read('send').includes('Exif')).toBe(false);
});

test.each(['AVIF', 'TIFF'])('%s that is stored on its side is turned once', async (format) => {
  const { decoded, read } = await decodePicture(saved(format, { set: { orientation: 6 } }));
  expect(decoded).toMatchObject({ width: 64, height: 96, send: { width: 64, height: 96 } });
  expect(quartersOf(read('send'))).toBe('3012');
});

test.each([
  ['TIFF', 'page'],
  ['GIF', 'frame'],
])('a %s with more than one %s says that only the first is shown', async (format, part) => {
  const { decoded } = await decodePicture(saved(format, { frames: 2 }));
  expect(decoded).toMatchObject({ kind: 'image', note: `only its first ${part} is shown` });
});

test('a HEIC that is cut short is a file with a note, and spoils no later picture', async () => {
  for (const length of [30, 300, HEIC.length - 40]) {
    const { decoded } = await decodePicture(HEIC.subarray(0, length));
    expect(decoded).toMatchObject({ kind: 'file', note: expect.stringContaining('damaged') });
  }
  expect((await decodePicture(HEIC)).decoded.kind).toBe('image');
});
