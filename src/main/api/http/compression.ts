// Compresses built files in the best way that the browser accepts.
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';

/** Above this, Brotli takes twenty times as long, for a few per cent. */
const BROTLI_QUALITY = 9;

const ENCODERS = {
  br: (content: Buffer): Promise<Buffer<ArrayBuffer>> =>
    promisify(brotliCompress)(content, { params: { [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY } }),
  gzip: (content: Buffer): Promise<Buffer<ArrayBuffer>> => promisify(gzip)(content),
};
type Encoding = keyof typeof ENCODERS;

/** The last compressed form of each file, so there are at most two for each file of the build. */
const kept = new Map<string, { content: Buffer; compressed: Promise<Buffer<ArrayBuffer>> }>();

export function encodingFor(acceptEncoding: string): Encoding | undefined {
  const accepted = acceptEncoding
    .toLowerCase()
    .split(',')
    .filter((item) => !/;\s*q=0(\.0*)?\s*$/.test(item))
    .map((item) => item.split(';')[0]?.trim());
  return (['br', 'gzip'] as const).find((encoding) => accepted.includes(encoding));
}

export function compressed(path: string, content: Buffer, encoding: Encoding): Promise<Buffer<ArrayBuffer>> {
  const key = `${encoding} ${path}`;
  let entry = kept.get(key);
  if (!entry?.content.equals(content)) {
    entry = { content, compressed: ENCODERS[encoding](content) };
    kept.set(key, entry);
  }
  return entry.compressed;
}
