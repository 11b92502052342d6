import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { PDFDocument } from 'pdf-lib';
import { expect, test } from 'vitest';
import { decodeBytes } from '@test/support/attachments/decoding';
import { makePdf } from '@test/support/attachments/documents';
import { japanese, japanesePdf, packed, rawPdf, stream } from '@test/support/attachments/pdfs';
import { MIB } from './output';

test('a PDF has its pages marked and counted', async () => {
  const short = await decodeBytes(await makePdf(['One\nTwo', 'Café']));
  const long = await decodeBytes(await makePdf(101));
  expect(short).toMatchObject({ kind: 'pdf', mime: 'application/pdf', pages: 2 });
  expect(short.version).toBe('--- Page 1 ---\nOne\nTwo\n\n--- Page 2 ---\nCafé\n');
  expect([short.note, long.note, long.pages]).toEqual([undefined, undefined, 101]);
});

test('pages without text are told, and still counted', async () => {
  expect(await decodeBytes(await makePdf(['', '']))).toMatchObject({
    pages: 2,
    version: undefined,
    note: 'no text was found, so it may be scanned',
  });
  expect(await decodeBytes(await makePdf(['Cover', '', '']))).toMatchObject({
    pages: 3,
    note: 'no text on 2 of 3 pages, which may be scanned',
  });
});

test('CJK text is read, with the font’s own character map or one of Adobe’s', async () => {
  const content = stream('BT /F 12 Tf 9 9 Td <00010002> Tj ET');
  const map = stream(
    '1 begincodespacerange <0000> <ffff> endcodespacerange 2 beginbfchar <0001> <65e5> <0002> <672c> endbfchar',
  );
  const font = japanese('/Encoding/Identity-H/ToUnicode 6 0 R');
  expect((await decodeBytes(rawPdf({ content, font, extra: [map] }))).version).toContain('日本');
  expect(await decodeBytes(japanesePdf())).toMatchObject({ pages: 1, version: '--- Page 1 ---\n日本\n' });
});

test('a form that was filled in has its answers, each with the label beside it', async () => {
  const pdf = await PDFDocument.create();
  const [page, form] = [pdf.addPage(), pdf.getForm()];
  const row = (label: string, y: number, x = 50) => {
    page.drawText(label, { x, y: y + 4, size: 12 });
    return { x: x === 50 ? 130 : 50, y, width: 16, height: 16 };
  };
  form.createTextField('f1').addToPage(page, { ...row('Full name:', 700), width: 200 });
  form.getTextField('f1').setText('Ann Lee');
  form.createTextField('blank').addToPage(page, row('Fax:', 670));
  form.createDropdown('f2').addToPage(page, { ...row('City:', 640), width: 200 });
  form.getDropdown('f2').select('Paris');
  form.createCheckBox('c1').addToPage(page, row('Married', 610, 72));
  form.getCheckBox('c1').check();
  form.createCheckBox('c2').addToPage(page, row('Single', 580, 72));
  const radio = form.createRadioGroup('r');
  radio.addOptionToPage('yes', page, row('Yes', 550, 72));
  radio.addOptionToPage('no', page, row('No', 520, 72));
  radio.select('no');
  expect((await decodeBytes(await pdf.save())).version?.match(/^\[.*/gm)).toEqual([
    '[field "f1" near "Full name:": Ann Lee]',
    '[field "f2" near "City:": Paris]',
    '[field "c1" near "Married": ☒]',
    '[field "c2" near "Single": ☐]',
    '[field "r" near "No": ☒ no]',
  ]);
});

test('comments, marks and links are read, and a drawing is told', async () => {
  const annotations = [
    '/Subtype/Text/Rect[40 9 50 19]/T(Legal)/Contents(Why?)',
    '/Subtype/StrikeOut/Rect[8 6 38 20]/QuadPoints[8 20 38 20 8 6 38 6]',
    '/Subtype/Link/Rect[8 6 38 20]/A<</S/URI/URI(https://example.test/)>>',
    '/Subtype/Ink/Rect[50 50 60 60]/InkList[[50 50 60 60]]',
  ];
  const { version, note } = await decodeBytes(rawPdf({ annotations }));
  expect(version?.trimEnd().split('\n').slice(1)).toEqual([
    'Hello',
    '[comment near "Hello" by Legal: Why?]',
    '[struck out "Hello"]',
    '[link near "Hello": https://example.test/]',
    '[drawing]',
  ]);
  expect(note).toBe('1 drawing left out of its text version');
});

test.each([
  ['a raised figure', '(10) Tj /F 8 Tf 4 Ts (3) Tj /F 12 Tf 0 Ts ( m) Tj ET', '10³ m'],
  ['a lowered one', '(H) Tj /F 8 Tf -2 Ts (2) Tj /F 12 Tf 0 Ts (O) Tj ET', 'H₂O'],
  ['small capitals', '(T) Tj /F 8 Tf (AX) Tj ET', 'TAX'],
  [
    'a line through a word',
    '(Pay 50 60) Tj ET q 1 0 0 1 33 12.5 cm 0 0 m 13 0 l S Q',
    'Pay [struck out: 50] 60',
  ],
  ['a line under it', '(Pay 50 60) Tj ET 33 7.5 m 46 7.5 l S', 'Pay 50 60'],
  ['a chart’s grid through it', '(Pay 50 60) Tj ET 0 12.5 m 200 12.5 l S', 'Pay 50 60'],
])('text with %s keeps its meaning', async (_, drawn, text) => {
  const { version, note } = await decodeBytes(rawPdf({ content: stream(`BT /F 12 Tf 9 9 Td ${drawn}`) }));
  expect({ version, note }).toEqual({ version: `--- Page 1 ---\n${text}\n` });
});

test('a stacked fraction and a picture are told', async () => {
  const content = stream('BT /F 12 Tf 9 20 Td (Use) Tj 24 7 Td (1) Tj 0 -14 Td (2) Tj ET');
  const picture = stream('x', '/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8');
  expect((await decodeBytes(rawPdf({ content }))).note).toContain('fractions');
  expect((await decodeBytes(rawPdf({ extra: [picture] }))).note).toContain('pictures');
});

const edited = (from: RegExp, to: string) => rawPdf().toString().replace(from, to);

test.each([
  ['is cut in half', rawPdf().subarray(0, 300)],
  ['lacks its last mark', edited(/%%EOF/, '')],
  ['is cut within an update', edited(/$/, '7 0 obj\n<<')],
  ['has something before its start', edited(/^/, 'HTTP/1.1 200 OK\n\n')],
  ['has a table that must be rebuilt', edited(/startxref\n\d+/, 'startxref\n20')],
  ['claims more pages than it has', rawPdf({ count: 3 })],
  ['has a broken stream', rawPdf({ content: packed(deflateSync('BT (Hello) Tj ET').fill(7, 6, 9)) })],
  ['is only a header', '%PDF-1.7\n%%EOF'],
])('a PDF that %s has no page count', async (_, bytes) => {
  const { kind, pages, note } = await decodeBytes(bytes);
  expect({ kind, pages, note }).toEqual({
    kind: 'pdf',
    pages: undefined,
    note: expect.stringMatching(/^damaged, /),
  });
});

/** The first revision of the standard security handler, for an empty password. */
function emptyPasswordCheck(owner: Buffer) {
  const padding = Buffer.from('28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a', 'hex');
  const key = createHash('md5').update(padding).update(owner).update('fcffffff00', 'hex').digest();
  const state = Array.from({ length: 256 }, (_, i) => i);
  let j = 0;
  const swap = (i: number, step: number) => {
    j = (j + state[i]! + step) % 256;
    [state[i], state[j]] = [state[j]!, state[i]!];
    return state[(state[i] + state[j]!) % 256]!;
  };
  for (let i = 0; i < 256; i++) swap(i, key[i % 5]!);
  j = 0;
  return Buffer.from(padding.map((byte, i) => byte ^ swap(i + 1, 0)));
}

test('an encrypted PDF has no page count, even if it opens without a password', async () => {
  const owner = Buffer.alloc(32, 1);
  const locked = (check: Buffer) =>
    rawPdf({
      content: stream(''),
      extra: [`<</Filter/Standard/V 1/R 2/P -4/O<${owner.toString('hex')}>/U<${check.toString('hex')}>>>`],
      trailer: '/Encrypt 6 0 R/ID[<00><00>]',
    });
  const pdf = { kind: 'pdf', mime: 'application/pdf' };
  expect(await decodeBytes(locked(owner))).toEqual({ ...pdf, note: 'encrypted, so it has no text version' });
  expect(await decodeBytes(locked(emptyPasswordCheck(owner)))).toEqual({
    ...pdf,
    note: 'encrypted; no text was found, so it may be scanned',
  });
});

test('a PDF that is too large, on disk or unpacked, is not read', async () => {
  expect((await decodeBytes(rawPdf(), { size: 500 * MIB })).note).toBe(
    'over 100 MiB, so it has no text version',
  );
  const extra = Array<string>(51).fill(packed(deflateSync(Buffer.alloc(4 * MIB))));
  expect((await decodeBytes(rawPdf({ extra }))).note).toBe(
    'over 200 MiB once unpacked, so it has no text version',
  );
});
