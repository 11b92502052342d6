// The picture formats that the native library reads only in part, or not on every system. ImageMagick reads them
// here as WebAssembly, where it reaches no file, and is always told the format, so that it tries no other.
import { readFile } from 'node:fs/promises';
import {
  ColorSpace,
  type IMagickImage,
  type IMagickImageCollection,
  initializeImageMagick,
  type MagickFormat,
  MagickImageCollection,
  MagickReadSettings,
} from '@imagemagick/magick-wasm';
import type { Header, Size } from './header';
import type { Picture } from './picture';

await initializeImageMagick(
  await readFile(new URL(import.meta.resolve('@imagemagick/magick-wasm/magick.wasm'))),
);

/** An icon holds one picture in this many sizes at most. */
const ICON_SIZES = 32;
/** The native library scales faster, but a larger picture would take too much memory to copy over to it. */
const COPIED_EDGE = 8192;

export interface MagickFile {
  header: Header;
  /** The first frame or page, upright. */
  read(): Picture;
}

function withFrames<T>(work: (frames: IMagickImageCollection) => T): T {
  const frames = MagickImageCollection.create();
  try {
    return work(frames);
  } finally {
    frames.dispose();
  }
}

/** Throws if the file is damaged. */
export function openWithMagick(bytes: Buffer, format: MagickFormat): MagickFile {
  const settings = (frameIndex: number, frameCount: number): MagickReadSettings =>
    new MagickReadSettings({ format, frameIndex, frameCount });
  // A GIF's frame may cover only a part of its canvas.
  const sizeOf = (frame: IMagickImage): Size => (format === 'GIF' ? frame.page : frame);

  const frames = withFrames((all) => {
    all.ping(bytes, settings(0, format === 'ICO' ? ICON_SIZES : 2));
    return all.map((frame): Header => {
      const { width, height } = sizeOf(frame);
      return { width, height, orientation: frame.orientation };
    });
  });
  const widths = frames.map(({ width }) => width);
  const index = format === 'ICO' ? widths.indexOf(Math.max(...widths)) : 0;
  const header = frames[index];
  if (!header) throw new Error('It holds no picture.');

  const read = (): Picture =>
    withFrames((all) => {
      all.read(bytes, settings(index, 1));
      if (format === 'GIF') all.coalesce();
      const [frame] = all;
      if (!frame) throw new Error('It holds no picture.');
      if (Math.max(frame.width, frame.height) > COPIED_EDGE)
        frame.thumbnail(COPIED_EDGE / 2, COPIED_EDGE / 2);
      frame.autoOrient();
      frame.colorSpace = ColorSpace.sRGB;
      const { width, height } = frame;
      const pixels = frame.getPixels((area) => area.toByteArray(0, 0, width, height, 'RGBA'));
      if (!pixels) throw new Error('It holds no picture.');
      return { width, height, pixels };
    });
  return { header: { ...header, hasMore: format !== 'ICO' && frames.length > 1 }, read };
}
