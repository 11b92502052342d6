// What the three protocols for pictures have in common.
import { imageMeta } from 'image-meta';
import { PICTURE_BYTES, PICTURE_PIXELS } from '@shared/pictures';
import type { Placement, Surroundings } from './placing';
import type { Picture } from './store';

/** Its message says why a picture is not shown. */
export class Unshowable extends Error {}

export interface Canvas {
  around(): Surroundings;
  keep(picture: Picture, bytes: number): string;
  find(id: string): Picture | undefined;
  place(id: string, placement: Placement): void;
  /** Blanks the cells on screen of the pictures that pass. */
  remove(passes: (id: string) => boolean): void;
  reply(text: string): void;
}

/** Takes one sequence's payload, a piece at a time. Either method may throw `Unshowable`. */
export interface Payload {
  add(bytes: Buffer): void;
  end(): void;
}

export const tooLarge = (): Unshowable => new Unshowable('it is too large');

export function checkPixels(width: number, height: number): void {
  if (!(width > 0 && height > 0)) throw new Unshowable('it has no size');
  if (width * height > PICTURE_PIXELS) throw tooLarge();
}

/** Base64 that may come in many pieces, each of which may have padding of its own. */
export class Base64 {
  #pieces: string[] = [];
  #chars = 0;

  add(bytes: Buffer): void {
    this.#chars += bytes.length;
    if ((this.#chars * 3) / 4 <= PICTURE_BYTES + 2) this.#pieces.push(bytes.toString('latin1'));
    else this.#pieces = [];
  }

  decode(): Buffer {
    const bytes = Buffer.concat(
      this.#pieces
        .join('')
        .split(/=+/)
        .map((part) => Buffer.from(part, 'base64')),
    );
    if (bytes.length > PICTURE_BYTES || (this.#chars > 0 && this.#pieces.length === 0)) throw tooLarge();
    return bytes;
  }
}

const FORMATS = new Set(['png', 'jpg', 'gif', 'webp', 'bmp', 'avif', 'tiff']);

function metaOf(data: Buffer): Partial<ReturnType<typeof imageMeta>> {
  try {
    return imageMeta(data);
  } catch {
    return {};
  }
}

/** Browsers do not read TIFF, which chafa sends. One that cannot be read becomes no bytes, and is not drawn. */
async function asPng(data: Buffer): Promise<Buffer> {
  const { Transformer } = await import('@napi-rs/image');
  return new Transformer(data).png().catch(() => Buffer.alloc(0));
}

export function imageFile(data: Buffer): Picture {
  const { type = '', width = 0, height = 0, orientation = 1 } = metaOf(data);
  if (!FORMATS.has(type)) throw new Unshowable('it is not a PNG, JPEG, GIF, WebP, BMP, AVIF or TIFF');
  checkPixels(width, height);
  const upright = orientation > 4 ? { width: height, height: width } : { width, height };
  return { format: 'file', deflated: false, ...upright, data: type === 'tiff' ? asPng(data) : data };
}
