// A workbook's cell styles, and the fonts of its rich text.
import { type Look, shiftNamed } from './look.ts';
import { type NumberFormat, numberFormat } from './xlsx-numbers.ts';
import { type Element, walk } from './xml.ts';
import type { Zip } from './zip.ts';

export interface CellStyle {
  format: NumberFormat;
  look: Look;
}

export const PLAIN_CELL: CellStyle = { format: { meaning: 'number' }, look: {} };

/** From a whole `font`, or a run's properties. */
export function lookOf(font: Element): Look {
  return {
    shift: shiftNamed(font.child('vertAlign')?.get('val')),
    struck: font.child('strike')?.on,
    font: (font.child('name') ?? font.child('rFont'))?.get('val'),
  };
}

/** By the index that cells name them by. */
export async function readCellStyles(zip: Zip, part: string): Promise<CellStyle[]> {
  const codes = new Map<number, string | undefined>();
  const looks: Look[] = [];
  const styles: CellStyle[] = [];
  await walk(zip, part, {
    open(element) {
      const id = element.count('numFmtId', 0);
      const list = element.parent?.name;
      if (list === 'fonts') return { whole: () => looks.push(lookOf(element)) };
      if (list === 'numFmts') codes.set(id, element.get('formatCode') ?? '');
      if (list === 'cellXfs')
        styles.push({
          format: numberFormat(id, codes.get(id)),
          look: looks[element.count('fontId', 0)] ?? {},
        });
      return undefined;
    },
  });
  return styles;
}
