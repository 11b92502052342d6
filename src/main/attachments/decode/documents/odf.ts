// The text of OpenDocument files: documents, presentations and spreadsheets.
import { proseVisitor } from './odf-prose.ts';
import { sheetVisitor } from './ods.ts';
import type { Output } from './output.ts';
import { Prose } from './prose.ts';
import { ENCRYPTED, Unreadable } from './unreadable.ts';
import { walk } from './xml.ts';
import type { Zip } from './zip.ts';

const MANIFEST = 'META-INF/manifest.xml';

/** `type` is the end of the file's media type: `text`, `spreadsheet` or `presentation`. */
export async function readOdf(zip: Zip, type: string, output: Output): Promise<void> {
  if (zip.has(MANIFEST)) {
    await walk(zip, MANIFEST, {
      open({ name }) {
        if (name === 'encryption-data') throw new Unreadable(ENCRYPTED);
      },
    });
  }
  if (type === 'spreadsheet') return walk(zip, 'content.xml', sheetVisitor(output));
  const visitor = proseVisitor(output, new Prose(output));
  await walk(zip, 'content.xml', visitor);
  // Headers and footers are kept with the styles of the pages.
  if (type === 'text' && zip.has('styles.xml')) await walk(zip, 'styles.xml', visitor);
}
