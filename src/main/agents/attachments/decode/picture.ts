// Bare pixels, and what is done with them. Whatever is encoded from these can carry none of a file's metadata.
import { FastResizeFilter, ResizeFit, Transformer } from '@napi-rs/image';
import type { Size } from './header';

/** RGBA, a byte each. */
export interface Picture extends Size {
  pixels: Uint8Array;
}

export const transformerOf = ({ pixels, width, height }: Picture): Transformer =>
  Transformer.fromRgbaPixels(pixels, width, height);

/** It is never enlarged. Any depth and colour type comes out as RGBA. */
export function shrunk(source: Transformer, size: Size, longEdge: number): Picture {
  const scale = Math.min(1, longEdge / Math.max(size.width, size.height));
  const width = Math.max(1, Math.round(size.width * scale));
  const height = Math.max(1, Math.round(size.height * scale));
  const options = { width, height, filter: FastResizeFilter.Lanczos3, fit: ResizeFit.Fill };
  return { width, height, pixels: source.fastResize(options).rawPixelsSync() };
}

/** Orientations 5 to 8 are stored on their side. */
export const uprightSize = ({ width, height }: Size, orientation = 1): Size =>
  orientation >= 5 && orientation <= 8 ? { width: height, height: width } : { width, height };

export function upright(picture: Picture, orientation = 1): Picture {
  if (orientation < 2 || orientation > 8) return picture;
  const pixels = transformerOf(picture).rotate(orientation).rawPixelsSync();
  return { ...uprightSize(picture, orientation), pixels };
}

export function isTransparent({ pixels }: Picture): boolean {
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] !== 255) return true;
  return false;
}

/** Most of its pixels repeat the one before, as in a screenshot or a drawing and in no photo. */
export function isFlat({ pixels }: Picture): boolean {
  let repeats = 0;
  for (let at = 4; at < pixels.length; at += 4)
    if (
      pixels[at] === pixels[at - 4] &&
      pixels[at + 1] === pixels[at - 3] &&
      pixels[at + 2] === pixels[at - 2]
    )
      repeats++;
  return repeats > pixels.length / 8;
}

export function onWhite(picture: Picture): Picture {
  const pixels = new Uint8Array(picture.pixels);
  for (let at = 0; at < pixels.length; at += 4) {
    const opacity = (pixels[at + 3] ?? 0) / 255;
    if (opacity === 1) continue;
    for (let channel = at; channel < at + 3; channel++)
      pixels[channel] = Math.round(255 - (255 - (pixels[channel] ?? 0)) * opacity);
    pixels[at + 3] = 255;
  }
  return { ...picture, pixels };
}
