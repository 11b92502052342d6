// A GIF's first frame, which the image library cannot read. Whatever is amiss with it throws.
import type { Size } from './header';

const EXTENSION = 0x21;
const GRAPHIC_CONTROL = 0xf9;
const FRAME = 0x2c;
const CODE_BITS = 12;
/** The first row and the step of each pass. */
const INTERLACED = [
  [0, 8],
  [4, 8],
  [2, 4],
  [1, 2],
] as const;

/** Undoes LZW. Every code stands for a run that is already in the output, so the table holds only where. */
function expand(data: Buffer, rootBits: number, count: number): Uint8Array {
  const output = new Uint8Array(count);
  const clear = 1 << rootBits;
  const starts = new Uint32Array(1 << CODE_BITS);
  const lengths = new Uint32Array(1 << CODE_BITS);
  let [next, bits, held, heldBits, read] = [clear + 2, rootBits + 1, 0, 0, 0];
  for (let written = 0, lastLength = 0; written < count;) {
    for (; heldBits < bits; heldBits += 8) held |= data.readUInt8(read++) << heldBits;
    const code = held & ((1 << bits) - 1);
    held >>= bits;
    heldBits -= bits;
    if (code === clear) {
      [next, bits, lastLength] = [clear + 2, rootBits + 1, 0];
      continue;
    }
    if (lastLength > 0 && next < starts.length) {
      starts[next] = written - lastLength;
      lengths[next++] = lastLength + 1;
      if (next === 1 << bits && bits < CODE_BITS) bits++;
    }
    if (code === clear + 1 || code >= next) throw new Error('The frame is damaged.');
    lastLength = code < clear ? 1 : (lengths[code] ?? 0);
    if (code < clear) output[written] = code;
    // A byte at a time, since a run may end with its own first byte.
    else
      for (let at = 0, from = starts[code] ?? 0; at < lastLength; at++)
        output[written + at] = output[from + at] ?? 0;
    written += lastLength;
  }
  return output;
}

/** RGBA, at the size in the header. What the frame does not cover is transparent. */
export function firstFrame(file: Buffer, screen: Size): Uint8Array {
  let at = 13;
  const take = (length: number): Buffer => file.subarray(at, (at += length));
  const byte = (): number => file.readUInt8(at++);
  const palette = (flags: number): Buffer | undefined => (flags & 0x80 ? take(6 << (flags & 7)) : undefined);
  const blocks = (): Buffer => {
    const parts: Buffer[] = [];
    for (let length; (length = byte()) > 0;) parts.push(take(length));
    return Buffer.concat(parts);
  };

  const shared = palette(file.readUInt8(10));
  let transparent: number | undefined;
  for (let kind; (kind = byte()) !== FRAME;) {
    if (kind !== EXTENSION) continue;
    const [label, body] = [byte(), blocks()];
    if (label === GRAPHIC_CONTROL) transparent = body.readUInt8(0) & 1 ? body[3] : undefined;
  }
  const word = (): number => take(2).readUInt16LE(0);
  const [left, top, width, height, flags] = [word(), word(), word(), word(), byte()];
  const colors = palette(flags) ?? shared;
  const rootBits = byte();
  if (!colors || rootBits > 8 || width > screen.width || height > screen.height)
    throw new Error('The frame is damaged.');

  const indexes = expand(blocks(), rootBits, width * height);
  const pixels = new Uint8Array(screen.width * screen.height * 4);
  let from = 0;
  for (const [first, step] of flags & 0x40 ? INTERLACED : ([[0, 1]] as const)) {
    for (let y = first; y < height; y += step, from += width) {
      for (let x = 0; x < width && left + x < screen.width && top + y < screen.height; x++) {
        const index = indexes[from + x] ?? 0;
        if (index === transparent) continue;
        const to = ((top + y) * screen.width + left + x) * 4;
        for (let channel = 0; channel < 3; channel++) pixels[to + channel] = colors[index * 3 + channel] ?? 0;
        pixels[to + 3] = 255;
      }
    }
  }
  return pixels;
}
