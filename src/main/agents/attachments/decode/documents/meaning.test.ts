// What changes a document's meaning must be in its text version, or in its note.
import { expect, test } from 'vitest';
import { decodeBytes } from '@test/support/attachments/decoding';
import { docxParts, makeZip, relationships } from '@test/support/attachments/documents';

const run = (text: string, properties = '') => `<r><rPr>${properties}</rPr><t>${text}</t></r>`;
const tag = (name: string, ...children: string[]) => `<${name}>${children.join('')}</${name}>`;
const part = (name: string, text: string) => tag(name, run(text));
const raised = '<vertAlign val="superscript"/>';
const half = tag('f', part('num', '1'), part('den', '2'));

async function read(parts: Record<string, string>) {
  const { version, note } = await decodeBytes(makeZip(parts));
  return { lines: version?.split('\n').filter(Boolean), note };
}

const docx = (paragraph: string) =>
  read({
    ...docxParts(tag('p', paragraph)),
    'word/_rels/document.xml.rels': relationships(['styles', 's.xml']),
    'word/s.xml': `<styles><style styleId="up"><rPr>${raised}</rPr></style><style styleId="power"><basedOn val="up"/></style></styles>`,
  });

test.each([
  ['10³ m', run('10') + run('3', raised) + run(' m')],
  ['10⁻⁶', run('10') + run('-6', '<rStyle val="power"/>')],
  ['103', run('10') + run('3', '<rStyle val="power"/><vertAlign val="baseline"/>')],
  ['H₂O', run('H') + run('2', '<vertAlign val="subscript"/>') + run('O')],
  ['2^{n+1}', run('2') + run('n+1', raised)],
  ['[struck out: 50] 60', run('50 ', '<strike/>') + run('60', '<strike val="0"/>')],
  ['[hidden: draft]', run('draft', '<vanish/>')],
  ['plain', `<pPr><rPr>${raised}</rPr></pPr>${run('plain', `<rPrChange><rPr>${raised}</rPr></rPrChange>`)}`],
  ['5 μg', run('5 ') + run('m', '<rFonts ascii="Symbol"/>') + run('g')],
  ['≥☑', '<r><sym font="Symbol" char="F0B3"/><sym font="Wingdings" char="F0FE"/></r>'],
  ['☒☐', '<ffData><checkBox><default val="0"/><checked/></checkBox></ffData><ffData><checkBox/></ffData>'],
  ['No', '<ffData><ddList><result val="1"/><listEntry val="Yes"/><listEntry val="No"/></ddList></ffData>'],
])('a DOCX reads as %s', async (line, paragraph) => {
  expect(await docx(paragraph)).toEqual({ lines: [line] });
});

test.each([
  ['\\frac{1}{2}', half],
  ['{a+b}^{2}', tag('sSup', part('e', 'a+b'), part('sup', '2'))],
  ['x_{i}^{n}', tag('sSubSup', part('e', 'x'), part('sub', 'i'), part('sup', 'n'))],
  [
    '\\sqrt{x}\\sqrt[3]{y}',
    tag('rad', '<deg/>', part('e', 'x')) + tag('rad', part('deg', '3'), part('e', 'y')),
  ],
  ['∑_{i}{x}', tag('nary', '<naryPr><chr val="∑"/></naryPr>', part('sub', 'i'), '<sup/>', part('e', 'x'))],
  ['[a)', tag('d', '<dPr><begChr val="["/></dPr>', part('e', 'a'))],
  ['\\hat{y}', tag('acc', part('e', 'y'))],
  [
    '\\begin{matrix}1 & 2 \\\\ 3\\end{matrix}',
    tag('m', tag('mr', part('e', '1'), part('e', '2')), tag('mr', part('e', '3'))),
  ],
  ['6', tag('del', run('5')) + tag('ins', run('6'))],
])('an equation in a DOCX reads as %s', async (latex, equation) => {
  expect(await docx(tag('oMath', equation))).toEqual({ lines: [`$${latex}$`] });
});

test('what a DOCX’s text cannot hold is marked in its place, and counted in the note', async () => {
  const picture = '<drawing><docPr descr="A flag"/><pic><blip/></pic></drawing>';
  const rest =
    '<drawing><docPr/><chart/></drawing><object><imagedata/></object><sym font="Webdings" char="F021"/>';
  expect(await docx(picture + picture + rest)).toEqual({
    lines: ['[picture: A flag][picture: A flag][chart][embedded object][symbol]'],
    note: '2 pictures, 1 chart, 1 embedded object and 1 symbol left out of its text version',
  });
});

test('a slide keeps its scripts, equations, numbers, links and comments, and says that it is hidden', async () => {
  const item = (text: string) =>
    `<p><pPr><buAutoNum type="alphaLcPeriod" startAt="3"/></pPr>${run(text)}</p>`;
  const marked = '<r><rPr baseline="30000"/><t>3</t></r><r><rPr strike="sngStrike"/><t> old</t></r>';
  const body = tag('p', run('10'), marked, tag('oMath', half)) + item('one') + item('two');
  expect(
    await read({
      '_rels/.rels': relationships(['officeDocument', 'ppt/presentation.xml']),
      'ppt/presentation.xml': '<presentation><sldId r:id="r1"/></presentation>',
      'ppt/_rels/presentation.xml.rels': relationships(['slide', '1.xml']),
      'ppt/1.xml': `<sld show="0">${body}${tag('p', run('site', '<hlinkClick r:id="r2"/>'))}<chart/></sld>`,
      'ppt/_rels/1.xml.rels': relationships(
        ['comments', 'c.xml'],
        ['hyperlink', 'https://example.test/" TargetMode="External'],
      ),
      'ppt/c.xml': '<cmLst><cm><text>Why?</text></cm></cmLst>',
    }),
  ).toEqual({
    lines: [
      '--- Slide 1 (hidden) ---',
      '10³ [struck out: old]$\\frac{1}{2}$',
      'c. one',
      'd. two',
      'site <https://example.test/>',
      '[chart]',
      '--- Comments on slide 1 ---',
      '[comment: Why?]',
    ],
    note: '1 chart left out of its text version',
  });
});

test('a sheet keeps its scripts, strikes, currencies, leading zeros, shapes and comments', async () => {
  const codes = ['#,##0.00 [$€-407]', '00000', '0.0,,&quot;M&quot;'];
  const formats = codes.map((code, i) => `<numFmt numFmtId="${164 + i}" formatCode="${code}"/>`);
  const styles = ['<xf/><xf fontId="1"/>', ...codes.map((_, i) => `<xf numFmtId="${164 + i}"/>`)];
  const cells = [50, 12.5, 501, 2e6].map((value, i) => `<c s="${i + 1}"><v>${value}</v></c>`);
  expect(
    await read({
      '_rels/.rels': relationships(['officeDocument', 'xl/workbook.xml']),
      'xl/workbook.xml': '<workbook><sheet name="A" r:id="r1"/></workbook>',
      'xl/_rels/workbook.xml.rels': relationships(
        ['worksheet', '1.xml'],
        ['sharedStrings', 's.xml'],
        ['styles', 'y.xml'],
      ),
      'xl/1.xml': `<worksheet><row><c t="s"><v>0</v></c></row><row hidden="1">${cells.join('')}</row></worksheet>`,
      'xl/_rels/1.xml.rels': relationships(['drawing', 'd.xml'], ['comments', 'c.xml']),
      'xl/s.xml': tag('sst', tag('si', run('10'), run('3', raised))),
      'xl/y.xml': tag(
        's',
        tag('numFmts', ...formats),
        '<fonts><font/><font><strike/></font></fonts>',
        tag('cellXfs', ...styles),
      ),
      'xl/d.xml': tag('wsDr', part('p', 'In thousands'), '<chart/>'),
      'xl/c.xml': `<comments><comment ref="A1">${part('text', 'Net')}</comment></comments>`,
    }),
  ).toEqual({
    lines: [
      '--- Sheet: A ---',
      '[1]\t10³',
      '[2, hidden]\t[struck out: 50]\t12.5 €\t00501\t2000000',
      'In thousands',
      '[chart]',
      '[comment on A1: Net]',
    ],
    note: '1 chart left out of its text version',
  });
});

const odf = (type: string, body: string, math = '') =>
  read({
    mimetype: `application/vnd.oasis.opendocument.${type}`,
    'META-INF/manifest.xml': tag(
      'manifest',
      '<file-entry full-path="Object 1/" media-type="application/vnd.oasis.opendocument.formula"/>',
      '<file-entry full-path="Object 2/" media-type="application/vnd.oasis.opendocument.chart"/>',
    ),
    'Object 1/content.xml': tag('math', tag('semantics', math, '<annotation>source</annotation>')),
    'styles.xml': tag(
      'styles',
      '<style family="text" name="up"><text-properties text-position="super 58%"/></style>',
      '<list-style name="L"><level level="1" num-format="I" num-suffix="." start-value="4"/></list-style>',
    ),
    'content.xml': tag(
      'content',
      '<style family="text" name="T1" parent-style-name="up"/>',
      '<style family="text" name="T2"><text-properties text-position="-33% 58%" text-line-through-style="solid"/></style>',
      body,
    ),
  });
const object = (number: number) => `<frame><object href="./Object ${number}"/><image/></frame>`;
const THOUSAND = '10<span style-name="T1">3</span>';

test.each([
  ['\\frac{1}{2}', '<mfrac><mn>1</mn><mn>2</mn></mfrac>'],
  ['{a+b}^{2}', '<msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup>'],
  ['\\sqrt[3]{x}', '<mroot><mi>x</mi><mn>3</mn></mroot>'],
  ['∑_{i}^{n} sin x', '<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mi>sin</mi><mi>x</mi>'],
  ['{}^{14}C', '<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>'],
])('an equation in an ODT reads as %s', async (latex, math) => {
  expect(await odf('text', tag('p', object(1)), math)).toEqual({ lines: [`$${latex}$`] });
});

test('an ODT keeps its scripts, strikes and numbers, and tells of its chart', async () => {
  const list = (more: string) => `<list style-name="L" ${more}><list-item><p>item</p></list-item></list>`;
  const body = `<p>${THOUSAND} <span style-name="T2">2</span>${object(2)}</p>`;
  expect(await odf('text', body + list('') + list('continue-numbering="true"') + list(''))).toEqual({
    lines: ['10³ [struck out: ₂][chart]', 'IV. item', 'V. item', 'IV. item'],
    note: '1 chart left out of its text version',
  });
});

test('an ODS keeps its scripts, currencies, leading zeros and comments', async () => {
  const cells = [
    `<table-cell><annotation><p>Net</p></annotation><p>${THOUSAND}</p></table-cell>`,
    '<table-cell value-type="currency" currency="EUR" value="12.5"><p>12,50 €</p></table-cell>',
    '<table-cell value-type="float" value="501"><p>00501</p><frame><image/><image/></frame></table-cell>',
  ];
  expect(await odf('spreadsheet', `<table name="A">${tag('table-row', ...cells)}</table>`)).toEqual({
    lines: ['--- Sheet: A ---', '[1]\t10³ [comment: Net]\t12.5 EUR\t00501 [picture]'],
    note: '1 picture left out of its text version',
  });
});
