// The cells that stand for a picture, and where they leave the cursor.
import type { ScreenText } from '@shared/api/shells';
import { MAX_CELLS } from '@shared/limits';
import { addressOf } from '@shared/pictures';
import type { Size } from '@shared/size';

export interface Extent {
  width: number;
  height: number;
}

export interface Placement {
  /** In pixels. */
  extent: Extent;
  /** On the row below its first column, after its last cell, or where it was. */
  cursor: 'below' | 'after' | 'stays';
}

export interface Surroundings extends Pick<ScreenText, 'cursor' | 'alternate'>, Size {
  cell: Extent;
}

/** What is read in a picture's place where it is not drawn: by an agent, on a phone, or after a restart. */
const LABEL = '[picture]';

/** Fills in a side that was not asked for from the picture's own shape. With both, `fits` keeps that shape inside them. */
export function scaled(
  own: Extent,
  width: number | undefined,
  height: number | undefined,
  fits: boolean,
): Extent {
  if (width && height && !fits) return { width, height };
  const factor = Math.min(width ? width / own.width : Infinity, height ? height / own.height : Infinity);
  return factor === Infinity ? own : { width: own.width * factor, height: own.height * factor };
}

/** One that is wider than the rest of the row is made smaller. */
export function cellsFor(id: string, { extent, cursor }: Placement, around: Surroundings): string {
  const { cell, alternate } = around;
  const left = around.cursor.col;
  const shrink = Math.min(
    1,
    ((around.cols - left) * cell.width) / extent.width,
    (MAX_CELLS * cell.height) / extent.height,
  );
  // Programs know a cell's size only in whole pixels, so a little more than some cells still means that many.
  const hundredths = (pixels: number, each: number): number =>
    Math.max(1, Math.floor((100 * pixels * shrink) / Math.max(each, Math.round(each)) + 0.01));
  const [width, height] = [hundredths(extent.width, cell.width), hundredths(extent.height, cell.height)];
  const [rows, cols] = [Math.ceil(height / 100), Math.ceil(width / 100)];
  // A full-screen program does not expect its screen to scroll.
  const scrolls = !alternate && cursor !== 'stays';
  const shown = scrolls ? rows : Math.min(rows, around.rows - around.cursor.row);
  const toLeft = `\x1b[${left + 1}G`;
  const lines = Array.from({ length: shown }, (_, row) => {
    const text = (row === 0 && cols >= LABEL.length ? LABEL : '').padEnd(cols);
    return `\x1b]8;;${addressOf({ id, width, height, row, left })}\x1b\\${text}\x1b]8;;\x1b\\`;
  });
  const nextRow = left === 0 ? '\r\n' : `\x1bD${toLeft}`;
  const ends = {
    after: '',
    below: scrolls ? nextRow : toLeft,
    stays: `${shown > 1 ? `\x1b[${shown - 1}A` : ''}${toLeft}`,
  };
  return lines.join(nextRow) + ends[cursor];
}
