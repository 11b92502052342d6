import { expect, test } from 'vitest';
import { decodeBytes } from '@test/support/attachments/decoding';
import { docxParts, makeDocx, makeZip, relationships } from '@test/support/attachments/documents';
import { COMPOUND_MAGIC } from './compound';
import { MIB, TEXT_BYTES } from './output';

const run = (text: string) => `<r><t>${text}</t></r>`;
const p = (text: string, properties = '') => `<p><pPr>${properties}</pPr>${run(text)}</p>`;
const item = (text: string, list: number, level = 0) =>
  p(text, `<numPr><ilvl val="${level}"/><numId val="${list}"/></numPr>`);
const linesOf = async (parts: Record<string, string>) =>
  (await decodeBytes(makeZip(parts))).version?.trimEnd().split('\n');
const odf = (type: string, body: string) => ({
  mimetype: `application/vnd.oasis.opendocument.${type}`,
  'content.xml': `<document-content>${body}</document-content>`,
});

test('a DOCX is known by its parts, whatever file-type saw', async () => {
  expect(await decodeBytes(makeDocx('A < B\n日本語'), { mime: 'application/zip' })).toMatchObject({
    kind: 'document',
    mime: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
    version: 'A < B\n日本語\n',
  });
  expect(await decodeBytes(makeDocx(''))).toMatchObject({
    version: undefined,
    note: 'no text was found in it',
  });
});

test('a DOCX keeps its structure, changes and side parts', async () => {
  const box = `<txbxContent>${p('Boxed')}</txbxContent>`;
  const body = [
    p('Terms', '<pStyle val="berschrift2"/><tabs><tab/></tabs>'),
    item('one', 1) +
      item('sub', 1, 1) +
      item('two', 1) +
      item('sub', 1, 1) +
      item('anew', 2) +
      item('dot', 1, 2),
    `<p>${run('Pay ')}<del><r><delText>5</delText></r></del><ins>${run('6')}</ins><footnoteReference id="2"/></p>`,
    `<p><instrText>TOC</instrText><hyperlink id="r6">${run('site')}</hyperlink></p>`,
    `<tbl><tr><tc><gridSpan val="2"/>${p('a')}${p('b')}</tc><tc>${p('c')}</tc></tr></tbl>`,
    `<p><AlternateContent><Choice>${box}</Choice><Fallback>${box}</Fallback></AlternateContent></p>`,
  ];
  const level = (n: number, format: string, text: string, start = 1) =>
    `<lvl ilvl="${n}"><start val="${start}"/><numFmt val="${format}"/><lvlText val="${text}"/></lvl>`;
  expect(
    await linesOf({
      ...docxParts(body.join('')),
      'word/_rels/document.xml.rels': relationships(
        ['styles', 's.xml'],
        ['numbering', 'n.xml'],
        ['footer', '/word/f.xml'],
        ['footnotes', 'notes.xml'],
        ['comments', 'c.xml'],
        ['hyperlink', 'https://example.test/" TargetMode="External'],
      ),
      'word/s.xml': '<styles><style styleId="berschrift2"><name val="heading 2"/></style></styles>',
      'word/n.xml': `<numbering><abstractNum abstractNumId="0">${level(0, 'upperRoman', '%1.', 14)}${level(1, 'lowerLetter', '%1(%2)')}${level(2, 'bullet', 'o')}</abstractNum><num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num></numbering>`,
      'word/f.xml': `<ftr>${p('Draft')}</ftr>`,
      'word/notes.xml': `<footnotes><footnote id="0" type="separator">${p('_')}</footnote><footnote id="2">${p('Net')}</footnote></footnotes>`,
      'word/c.xml': `<comments><comment id="0" author="Legal">${p('Why?')}</comment></comments>`,
    }),
  ).toEqual([
    '## Terms',
    'XIV. one',
    '  XIV(a) sub',
    'XV. two',
    '  XV(a) sub',
    'I. anew',
    '    - dot',
    'Pay [deleted: 5][inserted: 6][footnote 2]',
    'site <https://example.test/>',
    '| a b | | c |',
    'Boxed',
    '',
    '--- Footer ---',
    'Draft',
    '',
    '--- Footnotes ---',
    '[footnote 2: Net]',
    '',
    '--- Comments ---',
    '[comment 0 by Legal: Why?]',
  ]);
});

test.each([
  ['0', '2024-02-29'],
  ['1', '2028-03-01'],
])('an XLSX has its cells in their columns, and dates as dates (date1904=%s)', async (from1904, day) => {
  const rows = [
    '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="D1" t="inlineStr"><is><t>two_x000D_\nlines</t></is></c></row>',
    '<row r="7"><c s="1"><v>45351</v></c><c s="2"><v>45351.5</v></c><c s="3"><v>0.07</v></c><c s="4"><v>1.5</v></c><c s="5"><v>3</v></c></row>',
    '<row><c><f>0.1*3</f><v>0.30000000000000004</v></c><c><f>A8+1</f><v/></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c></row>',
  ];
  const styles = [0, 14, 164, 9, 46, 165].map((id) => `<xf numFmtId="${id}"/>`).join('');
  expect(
    await linesOf({
      '_rels/.rels': relationships(['officeDocument', '/xl/workbook.xml']),
      'xl/workbook.xml': `<workbook><workbookPr date1904="${from1904}"/><sheet name="Q&amp;A" r:id="r2"/><sheet name="Old" state="hidden" r:id="r1"/></workbook>`,
      'xl/_rels/workbook.xml.rels': relationships(
        ['worksheet', '1.xml'],
        ['worksheet', '2.xml'],
        ['sharedStrings', 'S.xml'],
        ['styles', 'y.xml'],
      ),
      'xl/1.xml': '<worksheet/>',
      'xl/2.xml': `<worksheet>${rows.join('')}</worksheet>`,
      'xl/s.xml': `<sst><si>${run('東')}${run('京')}<rPh><t>トウキョウ</t></rPh></si></sst>`,
      'xl/y.xml': `<s><numFmts><numFmt numFmtId="164" formatCode="d/m/yy h:mm"/><numFmt numFmtId="165" formatCode="[Red]0 &quot;days&quot;"/></numFmts><cellXfs>${styles}</cellXfs></s>`,
    }),
  ).toEqual([
    '--- Sheet: Q&A ---',
    '[1]\t東京\t\t\ttwo lines',
    `[7]\t${day}\t${day} 12:00:00\t7%\t36:00:00\t3 days`,
    '[8]\t0.3\t=A8+1\tTRUE\t#N/A',
    '',
    '--- Sheet: Old (hidden) ---',
  ]);
});

test('slides come in the order shown, with their notes', async () => {
  const slides = [
    '--- Slide 1 ---',
    'First',
    '',
    '--- Notes on slide 1 ---',
    'Smile',
    '',
    '--- Slide 2 ---',
    'Last',
  ];
  expect(
    await linesOf({
      '_rels/.rels': relationships(['officeDocument', 'ppt/presentation.xml']),
      'ppt/presentation.xml':
        '<presentation><sldId id="256" r:id="r2"/><sldId id="257" r:id="r1"/></presentation>',
      'ppt/_rels/presentation.xml.rels': relationships(['slide', 'slides/1.xml'], ['slide', 'slides/2.xml']),
      'ppt/slides/1.xml': p('Last'),
      'ppt/slides/2.xml': p('First'),
      'ppt/slides/_rels/2.xml.rels': relationships(['notesSlide', '../notes.xml']),
      'ppt/notes.xml': `<notes>${p('Smile')}<fld type="slidenum"><t>1</t></fld></notes>`,
    }),
  ).toEqual(slides);
  const pages = '<page><p>First</p><notes><p>Smile</p></notes></page><page><p>Last</p><notes/></page>';
  expect(await linesOf(odf('presentation', pages))).toEqual(slides);
});

test('an ODT keeps its structure, notes and changes', async () => {
  const body = `<changed-region id="c"><deletion><change-info><creator>Legal</creator></change-info><p>old</p></deletion></changed-region>
    <h outline-level="2">Terms</h>
    <p>a<s c="2"/><span>b</span><change change-id="c"/><note><note-citation>1</note-citation><note-body><p>Net</p></note-body></note></p>
    <list><list-item><p>one</p></list-item></list>
    <table><table-row><table-cell/><table-cell><p>x</p></table-cell></table-row></table>`;
  expect(await linesOf(odf('text', body))).toEqual([
    '## Terms',
    'a  b[deleted: old][footnote: Net]',
    '- one',
    '| | x |',
  ]);
});

test('an ODS repeats rows and cells, within bounds', async () => {
  const row = (rows: number, cells: string) =>
    `<table-row number-rows-repeated="${rows}">${cells}</table-row>`;
  const cell = (columns: number, text = '') =>
    `<table-cell number-columns-repeated="${columns}"><p>${text}</p></table-cell>`;
  const date = '<table-cell value-type="date" date-value="2024-02-01"><p>1/2/24</p></table-cell>';
  const rows = row(1e6, cell(16_384)) + row(2, cell(1) + cell(2, 'x') + date + cell(16_000));
  expect(await linesOf(odf('spreadsheet', `<table name="Plan">${rows}</table>`))).toEqual([
    '--- Sheet: Plan ---',
    '[1000001]\t\tx\tx\t2024-02-01',
    '[1000002]\t\tx\tx\t2024-02-01',
  ]);
  const endless = await decodeBytes(makeZip(odf('spreadsheet', row(1e12, cell(1e12, 'x')))));
  expect([endless.note, endless.version?.length]).toEqual(['text version cut at 2 MiB', TEXT_BYTES]);
});

test('protected files say so, and old formats and archives are plain files', async () => {
  const compound = (stream: string) => {
    const bytes = Buffer.alloc(4 * 512, 0xff);
    COMPOUND_MAGIC.copy(bytes);
    // The allocation table is sector 0, and the directory goes from sector 1 to sector 2.
    bytes.writeUInt32LE(0, 76);
    bytes.writeUInt32LE(1, 48);
    bytes.writeUInt32LE(2, 512 + 4);
    bytes.write(`${stream}\0`, 3 * 512, 'utf16le');
    return bytes;
  };
  const locked = { kind: 'document', note: 'encrypted, so it has no text version' };
  const manifest = { 'META-INF/manifest.xml': '<manifest><encryption-data/></manifest>' };
  expect(await decodeBytes(compound('EncryptedPackage'))).toEqual(locked);
  expect(await decodeBytes(makeZip({ ...odf('text', ''), ...manifest }))).toMatchObject(locked);
  expect(await decodeBytes(compound('WordDocument'))).toEqual({ kind: 'file' });
  expect(await decodeBytes(makeZip({ 'word/a.txt': 'a' }))).toEqual({ kind: 'file' });
});

test('a damaged file says so, and keeps the text that was read', async () => {
  const none = { kind: 'document', version: undefined, note: 'damaged, so it has no text version' };
  const some = { note: 'damaged, so its text version may be incomplete' };
  expect(await decodeBytes(makeDocx('Hello').subarray(0, -40))).toMatchObject(none);
  expect(await decodeBytes(makeDocx('Hello'), { size: 3000 * MIB })).toMatchObject(none);
  expect(await decodeBytes(makeZip(docxParts(`${p('Kept')}<p>`)))).toMatchObject({
    ...some,
    version: 'Kept\n',
  });
  const altered = makeZip(docxParts(p('100')), 0);
  altered.write('9', altered.indexOf('>100<') + 1);
  expect(await decodeBytes(altered)).toMatchObject(some);
  const entity = `<!DOCTYPE p [<!ENTITY a "expanded">]>${p('&a;')}`;
  expect(await decodeBytes(makeZip({ ...docxParts(''), 'word/document.xml': entity }))).toMatchObject(none);
});

test('bytes after the end of a DOCX are ignored', async () => {
  const padded = Buffer.concat([makeDocx('Hello'), Buffer.from('\r\n')]);
  expect((await decodeBytes(padded)).version).toBe('Hello\n');
});

test('a wrong byte in a DOCX gives neither an exception nor wrong text without a note', async () => {
  const whole = makeDocx('Hello');
  for (let at = 0; at < whole.length; at += 19) {
    const { kind, version, note } = await decodeBytes(Buffer.from(whole).fill(0xff, at, at + 1));
    expect(kind === 'file' || version === 'Hello\n' || note !== undefined, `byte ${at}`).toBe(true);
  }
});
