/** A terminal's size, in cells. */
export interface Size {
  rows: number;
  cols: number;
}

export function sameSize(a: Size, b: Size): boolean {
  return a.rows === b.rows && a.cols === b.cols;
}

export const DEFAULT_PANE_SIZE: Size = { rows: 24, cols: 80 };
