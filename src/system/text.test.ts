import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { noise } from '@test/support/attachments/images';
import { bytesToText } from './text';

test.each([
  ['cp1252', ['£3', 'Größe überschritten', 'Hélène est allée à la fête de Noël.']],
  ['cp1250', ['Naš način je čisto drugačen: več hiš, nič peš, toča in kaša.']],
  ['cp1251', ['Имя;Город', 'ISO дата']],
  ['cp932', ['氏名,部署', '山﨑健,営業', 'テスト', '名前']],
])('a few words in %s are read, as a guess', (encoding, texts) => {
  expect(texts.map((text) => bytesToText(encode(text, encoding)))).toMatchObject(
    texts.map((text) => ({ text, guessed: true })),
  );
});

test.each(['\x1b[31m✓\x1b[0m\n', 'MZ was here', 'GIF89a is a format', '# coding: latin-1\né', 'a \ufffd b'])(
  'sound UTF-8 is never read as anything else: %j',
  (text) => expect(bytesToText(Buffer.from(text))).toMatchObject({ text, guessed: false }),
);

test.each(['utf-16le', 'utf-16be'])('long lines of marked %s are not taken for a code page', (encoding) => {
  const text = `${'ひらがなとカタカナ'.repeat(20)}\n`;
  expect(bytesToText(encode(`\ufeff${text}`, encoding))).toMatchObject({ text, guessed: false });
});

test('random bytes with only a few control characters are not taken for a code page', () => {
  for (let seed = 0; seed < 200; seed++) {
    // Every fiftieth byte is a control character, and no other is.
    const bytes = noise(4000, seed).map((byte, at) => (at % 50 === 0 ? 0x0e + (byte % 12) : byte | 0x20));
    expect(bytesToText(Buffer.from(bytes))?.encoding, `seed ${seed}`).toBeUndefined();
  }
});
