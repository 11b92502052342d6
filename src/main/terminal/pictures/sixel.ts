// Sixel, decoded as it arrives, so that a large picture holds up no other shell.
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { Decoder } from 'sixel/lib/Decoder';
import { PICTURE_BYTES, PICTURE_PIXELS, SIXEL_COLOURS } from '@shared/pictures';
import { type Canvas, checkPixels, type Payload, tooLarge } from './protocol';

const CLEAR = 0;

/** The decoder throws when a picture outgrows its memory. */
function bounded<T>(work: () => T): T {
  try {
    return work();
  } catch {
    throw tooLarge();
  }
}

export function sixel(canvas: Canvas): Payload {
  const decoder = new Decoder({ memoryLimit: 4 * PICTURE_PIXELS });
  decoder.init(CLEAR, undefined, SIXEL_COLOURS);
  let sent = 0;
  return {
    add(bytes) {
      if ((sent += bytes.length) > PICTURE_BYTES) throw tooLarge();
      bounded(() => decoder.decode(bytes));
    },
    end() {
      const { width, height } = decoder;
      // Programs send one with nothing in it, to set colours.
      if (width * height === 0) return;
      checkPixels(width, height);
      const pixels = bounded(() => decoder.data8);
      const data = promisify(deflate)(pixels, { level: 1 });
      const id = canvas.keep({ format: 'rgba', deflated: true, width, height, data }, pixels.length);
      canvas.place(id, { extent: { width, height }, cursor: 'below' });
    },
  };
}
