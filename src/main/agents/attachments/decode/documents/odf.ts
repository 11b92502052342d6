// The text of OpenDocument files: documents, presentations and spreadsheets.
import { OdfObjects } from './odf-objects.ts';
import { proseVisitor } from './odf-prose.ts';
import { OdfStyles } from './odf-styles.ts';
import { sheetVisitor } from './ods.ts';
import type { Output } from './output.ts';
import { walk } from './xml.ts';
import type { Zip } from './zip.ts';

const STYLES = 'styles.xml';

/** `type` is the end of the file's media type: `text`, `spreadsheet` or `presentation`. */
export async function readOdf(zip: Zip, type: string, output: Output): Promise<void> {
  const objects = new OdfObjects(output);
  await objects.load(zip);
  const styles = new OdfStyles();
  if (zip.has(STYLES)) await walk(zip, STYLES, { open: (element) => styles.visit(element) });
  const visitor = (type === 'spreadsheet' ? sheetVisitor : proseVisitor)(output, styles, objects);
  await walk(zip, 'content.xml', visitor);
  // Headers and footers are kept with the styles of the pages.
  if (type === 'text' && zip.has(STYLES)) await walk(zip, STYLES, visitor);
}
