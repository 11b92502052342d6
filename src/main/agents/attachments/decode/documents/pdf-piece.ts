// The pieces of text on a PDF's page, each with its place.
import type { getDocumentProxy } from 'unpdf';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<Pdf['getPage']>>;

/** Measured in points. `x` and `y` are where its baseline starts, and `y` grows upwards. */
export interface Piece {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** It is not turned on its side or at an angle. */
  level: boolean;
  endsLine: boolean;
  struck?: boolean;
}

export async function piecesOn(page: PdfPage): Promise<Piece[]> {
  const { items } = await page.getTextContent();
  return items
    .filter((item) => 'str' in item)
    .map(({ str, transform, width, height, hasEOL }) => {
      const [, slant, , , x = 0, y = 0] = transform as number[];
      return {
        text: str.replaceAll('\0', ''),
        x,
        y,
        width,
        size: height,
        level: slant === 0,
        endsLine: hasEOL,
      };
    });
}
