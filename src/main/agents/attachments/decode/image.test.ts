import { crc32, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { decodePicture as decode, quartersOf } from '@test/support/attachments/decoding';
import {
  exif,
  grainy,
  look,
  noise,
  orientedJpeg,
  paint,
  QUARTERS,
  quarters,
  screenshot,
} from '@test/support/attachments/images';
import { startTandem } from '@test/support/tandem';
import { typeOf } from '../type';

const word = (value: number) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);

function png(
  width: number,
  height: number,
  depth: number,
  type: number,
  rows: number[],
  more: Record<string, Buffer> = {},
) {
  const header = Buffer.concat([word(width), word(height), Buffer.from([depth, type, 0, 0, 0])]);
  const chunks = { IHDR: header, ...more, IDAT: deflateSync(Buffer.from(rows)), IEND: Buffer.alloc(0) };
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    ...Object.entries(chunks).flatMap(([name, data]) => {
      const body = Buffer.concat([Buffer.from(name), data]);
      return [word(data.length), body, word(crc32(body))];
    }),
  ]);
}

/** A GIF with the colours of `QUARTERS`, the last being transparent. Each frame is its flags and its LZW codes. */
function gif(width: number, height: number, ...frames: [flags: number, codes: number[]][]) {
  const size = [width, 0, height, 0];
  const frame = ([flags, codes]: (typeof frames)[number]) => {
    // With roots of 7 bits, the first hundred or so codes are a byte each.
    const data = [128, ...codes, 129];
    return [0x21, 0xf9, 4, 1, 0, 0, 3, 0, 0x2c, 0, 0, 0, 0, ...size, flags, 7, data.length, ...data, 0];
  };
  const palette = QUARTERS.flat() as number[];
  return Buffer.from([
    ...Buffer.from('GIF89a'),
    ...size,
    0x81,
    0,
    0,
    ...palette,
    ...frames.flatMap(frame),
    0x3b,
  ]);
}

test('a sideways JPEG with a GPS tag is served upright and without EXIF, whatever it is named', async () => {
  const tandem = await startTandem();
  const { attachments } = tandem.services;
  const add = (name: string, bytes: Buffer) => attachments.add(name, ReadableStream.from([bytes]));
  const original = orientedJpeg(6, 40, 20);
  expect(original.includes('Exif')).toBe(true);
  const file = await add('holiday.txt', original);
  expect(file).toMatchObject({
    kind: 'image',
    mime: 'image/jpeg',
    width: 20,
    height: 40,
    send_width: 20,
    send_height: 40,
  });
  for (const form of ['thumb', 'send']) {
    const response = await tandem.owner.open('GET', `attachments/${file.id}/${form}`);
    const bytes = Buffer.concat(await response.toArray());
    expect(response.headers['content-type']).toBe('image/jpeg');
    expect(look(bytes)).toMatchObject({ width: 20, height: 40 });
    expect([bytes.includes('Exif'), bytes.includes(exif(6).subarray(-24))]).toEqual([false, false]);
  }
  expect(await add('empty.png', Buffer.alloc(0))).toMatchObject({ kind: 'file', bytes: 0, note: 'empty' });
  expect(await add('report.docx', noise(500))).toMatchObject({
    kind: 'file',
    note: expect.stringContaining('damaged'),
  });
});

test('all eight orientations come out upright, and one that does not exist is left alone', async () => {
  const seen = [];
  for (let orientation = 1; orientation <= 9; orientation++) {
    const { decoded, read } = await decode(orientedJpeg(orientation));
    seen.push(`${decoded.width} ${quartersOf(read('send'))}`);
  }
  expect(seen).toEqual([
    '40 0123',
    '40 1032',
    '40 2301',
    '40 3210',
    '20 0321',
    '20 3012',
    '20 2103',
    '20 1230',
    '40 0123',
  ]);
});

test("a PNG's orientation counts too, and its EXIF and text are left out", async () => {
  const more = {
    eXIf: exif(6),
    tEXt: Buffer.from('Author\0Someone'),
    iTXt: Buffer.from('XML:com.adobe.xmp\0\0\0\0\0<x/>'),
  };
  const { read } = await decode(png(2, 1, 8, 0, [0, 10, 200], more));
  for (const bytes of [read('send'), read('thumb')]) {
    expect(look(bytes)).toMatchObject({ width: 1, height: 2 });
    expect(bytes.toString('latin1')).not.toMatch(/eXIf|tEXt|iTXt/);
  }
});

test.each([
  [3000, 300, '2000×200', '256×26'],
  [1, 10_000, '1×2000', '1×256'],
  [16_384, 1, '2000×1', '256×1'],
  [300, 100, '300×100', '256×85'],
  [1, 1, '1×1', '1×1'],
])('%i×%i is sent at %s, with a thumbnail of %s', async (width, height, ...sizes) => {
  const { decoded, read } = await decode(quarters(width, height).pngSync());
  expect(decoded).toMatchObject({ kind: 'image', width, height });
  expect([look(read('send')), look(read('thumb'))].map((each) => `${each.width}×${each.height}`)).toEqual(
    sizes,
  );
  expect(`${decoded.send!.width}×${decoded.send!.height}`).toBe(sizes[0]);
});

test('a 4.7 MB PNG, which is over 5 MB as base64, goes as a JPEG with white for its transparency', async () => {
  const bytes = noise(1340 * 1000 * 4);
  const original = paint(1340, 1000, (x, y) => {
    const at = (y * 1340 + x) * 4;
    return y < 120 ? [0, 0, 0, 0] : [bytes[at]!, bytes[at + 1]!, bytes[at + 2]!, bytes[at + 3]!];
  }).pngSync();
  expect(original.length / 1e6).toBeCloseTo(4.7, 1);
  const { decoded, read } = await decode(original);
  expect(decoded.send).toMatchObject({ file: 'send.jpg', mime: 'image/jpeg', bytes: read('send').length });
  expect(read('send').toString('base64').length).toBeLessThanOrEqual(5_000_000);
  expect(look(read('send')).at(10, 10)).toEqual([255, 255, 255]);
});

test('the largest send-copy fits even when it is pure noise', async () => {
  const { read } = await decode(grainy(2000, 2000, { grain: 255 }).bmpSync());
  expect(read('send').toString('base64').length).toBeLessThanOrEqual(5_000_000);
});

test('screenshots and transparency go as PNG, and photos as JPEG', async () => {
  const original = screenshot(320, 200);
  expect(look((await decode(original)).read('send')).at(100, 45)).toEqual(look(original).at(100, 45));
  const faint = paint(64, 64, (x, y) => [x * 4, y * 4, 0, 100]);
  const cases = [
    [original, 'image/png', 'png'],
    [faint.webpLosslessSync(), 'image/webp', 'png'],
    [grainy(64, 64).webpSync(95), 'image/webp', 'jpeg'],
    [grainy(64, 64).tiffSync(), 'image/tiff', 'jpeg'],
  ] as const;
  for (const [bytes, mime, format] of cases) {
    const { decoded, read } = await decode(bytes);
    expect([decoded.mime, decoded.send?.mime, look(read('send')).format]).toEqual([
      mime,
      `image/${format}`,
      format,
    ]);
  }
});

test.each(['pngSync', 'jpegSync', 'webpSync', 'webpLosslessSync', 'bmpSync', 'tiffSync'] as const)(
  'what %s makes keeps its size and colours',
  async (encode) => {
    const { decoded, read } = await decode(quarters(48, 32)[encode]());
    expect(decoded).toMatchObject({ kind: 'image', width: 48, height: 32, note: undefined });
    expect(quartersOf(read('send'))).toBe('0123');
  },
);

test('16-bit, grey and palette images keep their colours', async () => {
  const pixel = async (bytes: Buffer) => look((await decode(bytes)).read('send')).at(0, 0);
  expect(await pixel(png(1, 1, 16, 2, [0, 10, 10, 20, 20, 30, 30]))).toEqual([10, 20, 30, 255]);
  expect(await pixel(png(1, 1, 8, 4, [0, 90, 128]))).toEqual([90, 90, 90, 128]);
  expect(await pixel(png(1, 1, 8, 3, [0, 1], { PLTE: Buffer.from([0, 0, 0, 7, 8, 9]) }))).toEqual([
    7, 8, 9, 255,
  ]);
});

test("a GIF's first frame is used, with its runs, interlacing and transparency", async () => {
  const column = async (bytes: Buffer) => {
    const { height, at } = look((await decode(bytes)).read('send'));
    return Array.from({ length: height }, (_, y) => (at(0, y)[3] ? 'RGB'[at(0, y).indexOf(255)] : '-')).join(
      '',
    );
  };
  // 130 is the first pair, and 132 is a run that is used as it is made.
  expect(await column(gif(1, 8, [0, [0, 1, 130, 132, 3]], [0, [2, 2, 2, 2, 2, 2, 2, 2]]))).toBe('RGRGRGR-');
  expect(await column(gif(1, 5, [0x40, [0, 1, 2, 3, 3]]))).toBe('R-B-G');
  expect((await decode(gif(1, 8, [0, [0, 140]]))).decoded.note).toContain('damaged');
});

test.each([
  [16_385, 1, '16,384 px'],
  [1, 2 ** 31 - 1, '16,384 px'],
  [16_000, 12_501, '200 megapixels'],
])('a header that claims %i×%i makes it a file, with a note', async (width, height, reason) => {
  expect((await decode(png(width, height, 8, 0, []))).decoded).toEqual({
    kind: 'file',
    mime: 'image/png',
    width,
    height,
    note: expect.stringContaining(reason),
  });
});

test('an image too long to hold in memory, or with no picture in it, is a file with a note', async () => {
  const heic = Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic');
  const avif = Buffer.from('\0\0\0\x18ftypavif\0\0\0\0mif1avif');
  expect([await decode(screenshot(8, 8), 500e6), await decode(heic), await decode(avif)]).toMatchObject(
    ['png', 'heic', 'avif'].map((type) => ({
      decoded: {
        kind: 'file',
        mime: `image/${type}`,
        note: expect.stringContaining('not shown as an image'),
      },
    })),
  );
});

test('an image that is cut short anywhere gets a note', async () => {
  const formats = (['pngSync', 'jpegSync', 'webpSync', 'bmpSync', 'tiffSync'] as const).map((encode) =>
    grainy(64, 64)[encode](),
  );
  for (const whole of [...formats, gif(1, 5, [0, [0, 1, 2, 3, 3]])]) {
    for (const length of [20, 40, whole.length * 0.9]) {
      const { decoded } = await decode(whole.subarray(0, length));
      // A TIFF that has lost its directory is known only by its name.
      const { note = '' } = typeOf(decoded, 'cut.tiff');
      expect(note, `${length} bytes of ${decoded.mime}`).toMatch(/damaged|cut short/);
    }
  }
});

test('a JPEG that is cut short gets a note even though its preview is whole', async () => {
  const [whole, preview] = [grainy(64, 64).jpegSync(), grainy(8, 8).jpegSync()];
  const segment = Buffer.concat([Buffer.of(0xff, 0xed), word(preview.length + 2).subarray(2), preview]);
  const bytes = Buffer.concat([whole.subarray(0, 2), segment, whole.subarray(2)]);
  expect((await decode(bytes)).decoded).toMatchObject({ width: 64, note: undefined });
  expect((await decode(bytes.subarray(0, -100))).decoded.note).toContain('cut short');
});

test('SVG, and text that starts as an image does, are text', async () => {
  for (const text of [
    '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    'BMI is weight over height squared.',
    'GIFs to use in the talk',
  ])
    expect((await decode(text)).decoded.kind).toBe('text');
});
