// A picture in a terminal is a block of blank cells, each row of which is a link that names it. Every screen, snapshot
// and log thus has it in the same place, with no knowledge of pictures, and a view draws over those cells.
import { MIB } from './limits';

/** As a program sends it, before any base64. */
export const PICTURE_BYTES = 16 * MIB;
/** 4,096 by 4,096. */
export const PICTURE_PIXELS = 16_777_216;
/** For all shells together. The oldest go first, and leave their labels. */
export const PICTURES_KEPT_BYTES = 64 * MIB;

export const SIXEL_COLOURS = 1024;

export interface PictureRow {
  id: string;
  /** The whole picture's size, in hundredths of a cell, since each view has its own font. */
  width: number;
  height: number;
  /** Which of its rows this is, and the column at which it starts. */
  row: number;
  left: number;
}

export const PICTURE_SCHEME = 'tandem-picture:';
const ADDRESS = new RegExp(String.raw`^;?${PICTURE_SCHEME}(\w+)/(\d{1,6})/(\d{1,6})/(\d{1,4})/(\d{1,4})$`);

export const addressOf = ({ id, width, height, row, left }: PictureRow): string =>
  PICTURE_SCHEME + [id, width, height, row, left].join('/');

/** Takes an address, or a cell's link. */
export function pictureIn(link: string | undefined): PictureRow | undefined {
  const [, id, ...numbers] = (link && ADDRESS.exec(link)) || [];
  const [width = 0, height = 0, row = 0, left = 0] = numbers.map(Number);
  return id === undefined ? undefined : { id, width, height, row, left };
}
