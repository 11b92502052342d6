// A display whose pixels can be read, from the file that Xvfb keeps them in.
import { closeSync, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withDisplay } from '../e2e/support/display.ts';

/** A prompt is taller than this many rows of pixels, so the rest need not be read. */
const ROW_STEP = 12;
const [ROW_BYTES, ROWS] = [1920 * 4, 1200];

export interface Pixels {
  row(y: number): Buffer;
  /** The first row that has this colour, of those that are read. */
  rowWith(colour: number[]): number | undefined;
}

/** For `BENCH_PROMPT`: a prompt that starts with a block of this colour. */
export const colouredPrompt = (colour: number[]) =>
  String.raw`\[\e[48;2;${colour.join(';')}m\]    \[\e[m\]$ `;

function pixelsOf(file: number): Pixels {
  const row = (y: number) => {
    const bytes = Buffer.allocUnsafe(ROW_BYTES);
    return bytes.subarray(0, readSync(file, bytes, 0, ROW_BYTES, y * ROW_BYTES));
  };
  return {
    row,
    rowWith(colour) {
      const wanted = Buffer.from(colour.toReversed());
      for (let y = 0; y < ROWS; y += ROW_STEP) if (row(y).includes(wanted)) return y;
      return undefined;
    },
  };
}

/** Programs that start during `use` are on that display. */
export async function withPixels<T>(use: (pixels: Pixels) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-display-'));
  let result!: T;
  const work = async () => {
    const file = openSync(join(folder, 'Xvfb_screen0'), 'r');
    result = await use(pixelsOf(file)).finally(() => closeSync(file));
  };
  await withDisplay(work, ['-fbdir', folder]).finally(() => rmSync(folder, { recursive: true }));
  return result;
}
