// An image's size and orientation, from its header. The decoder tells them only once it has decoded it all.
import ExifReader from 'exifreader';
import { imageMeta } from 'image-meta';

export interface Size {
  width: number;
  height: number;
}

/** The size is as stored, before it is turned upright. */
export interface Header extends Size {
  /** As EXIF numbers it, from 1 for upright to 8. */
  orientation?: number;
  /** More frames or pages follow the first. */
  hasMore?: boolean;
}

/** image-meta reads only a JPEG's EXIF, and a PNG or a WebP can have it too. */
function exifOrientation(bytes: Buffer): number | undefined {
  try {
    const { exif } = ExifReader.load(bytes, { expanded: true, includeTags: { exif: ['Orientation'] } });
    return exif?.Orientation?.value;
  } catch {
    // Missing or damaged EXIF does not spoil the picture.
    return undefined;
  }
}

/** Undefined if it is damaged. */
export function readHeader(bytes: Buffer): Header | undefined {
  try {
    const { width, height, animated, orientation = exifOrientation(bytes) } = imageMeta(bytes);
    return width > 0 && height > 0 ? { width, height, orientation, hasMore: animated } : undefined;
  } catch {
    return undefined;
  }
}
