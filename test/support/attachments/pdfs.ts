// PDFs that are written object by object.
export const stream = (data: string, entries = '') =>
  `<</Length ${data.length}${entries}>>\nstream\n${data}\nendstream`;
export const packed = (data: Buffer) => stream(data.toString('latin1'), '/Filter/FlateDecode');

/** One page, written by hand for what pdf-lib cannot make. The `extra` objects are numbered from 6. */
export function rawPdf({
  content = stream('BT /F 12 Tf 9 9 Td (Hello) Tj ET'),
  font = '/Subtype/Type1/BaseFont/Helvetica',
  extra = [] as string[],
  annotations = [] as string[],
  trailer = '',
  count = 1,
} = {}) {
  const listed = annotations.map((_, i) => `${6 + extra.length + i} 0 R`);
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[3 0 R]/Count ${count}>>`,
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>/Annots[${listed.join(' ')}]>>`,
    content,
    `<</Type/Font${font}>>`,
    ...extra,
    ...annotations.map((entries) => `<</Type/Annot${entries}>>`),
  ];
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + end, 'latin1');
}

export const japanese = (entries: string) =>
  `/Subtype/Type0/BaseFont/Mincho${entries}/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/Mincho/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor<</FontName/Mincho/Flags 4>>>>]`;

/** It says 日本, in a font that names one of Adobe's character maps. */
export const japanesePdf = () =>
  rawPdf({
    content: stream('BT /F 12 Tf 9 9 Td <65e5672c> Tj ET'),
    font: japanese('/Encoding/UniJIS-UCS2-H').replace('Ordering(Identity)', 'Ordering(Japan1)'),
  });
