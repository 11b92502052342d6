// Small documents for tests to attach.
import { strToU8, zipSync } from 'fflate';
import { PDFDocument, StandardFonts } from 'pdf-lib';

/** Each page's text, or a count of pages that say "Text of page 1" and so on. An empty string is a blank page. */
export async function makePdf(pages: number | string[]): Promise<Buffer> {
  const texts = Array.isArray(pages)
    ? pages
    : Array.from({ length: pages }, (_, i) => `Text of page ${i + 1}`);
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  for (const text of texts) {
    const page = pdf.addPage();
    if (text) page.drawText(text, { font, size: 12, x: 50, y: 750 });
  }
  return Buffer.from(await pdf.save());
}

export function makeZip(entries: Record<string, string | Uint8Array>, level: 0 | 1 = 1): Buffer {
  const files = Object.entries(entries).map(([name, data]) => [
    name,
    typeof data === 'string' ? strToU8(data) : data,
  ]);
  return Buffer.from(zipSync(Object.fromEntries(files), { level, mtime: '2020-01-02' }));
}

const SCHEMAS = 'http://schemas.openxmlformats.org';

/** A part's relationships, each a type and a target. Their ids are r1, r2 and so on. */
export function relationships(...links: [type: string, target: string][]): string {
  const items = links.map(
    ([type, target], i) =>
      `<Relationship Id="r${i + 1}" Type="${SCHEMAS}/officeDocument/2006/relationships/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join('')}</Relationships>`;
}

/** `body` is WordprocessingML. */
export function docxParts(body: string): Record<string, string> {
  const type = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml';
  return {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="${type}"/></Types>`,
    '_rels/.rels': relationships(['officeDocument', 'word/document.xml']),
    'word/document.xml': `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  };
}

/** A paragraph for each line. */
export function makeDocx(text: string): Buffer {
  const lines = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').split('\n');
  return makeZip(
    docxParts(lines.map((line) => `<w:p><w:r><w:t xml:space="preserve">${line}</w:t></w:r></w:p>`).join('')),
  );
}
