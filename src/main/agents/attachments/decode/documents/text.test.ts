import { createHash } from 'node:crypto';
import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeBytes } from '@test/support/attachments/decoding';
import { MIB, TEXT_BYTES } from './output';

const SAMPLE = 'name;price\r\nCafé 日本語 😀;3 €\r\n';
const little = (text: string) => Buffer.from(text, 'utf16le');
const big = (text: string) => little(text).swap16();

test.each([SAMPLE, `\ufeff${SAMPLE}`, '\x1b[31mfailed\x1b[0m\n', 'A PDF starts with %PDF-1.7\n'])(
  'UTF-8 needs no version: %j',
  async (text) => expect(await decodeBytes(text)).toEqual({ kind: 'text' }),
);

test('a character that straddles the end of the sample is no error', async () => {
  expect(await decodeBytes(`a${'😀'.repeat(2 * MIB + 1024)}`)).toEqual({ kind: 'text' });
});

test.each([
  ['UTF-16LE', little(`\ufeff${SAMPLE}`), undefined],
  ['UTF-16BE', big(`\ufeff${SAMPLE}`), undefined],
  ['UTF-32', Buffer.from(Uint32Array.from(`\ufeff${SAMPLE}`, (c) => c.codePointAt(0)!).buffer), undefined],
  ['unmarked UTF-16LE', little(SAMPLE), 'encoding guessed as UTF-16LE'],
  ['unmarked UTF-16BE', big(SAMPLE), 'encoding guessed as UTF-16BE'],
])('%s gets a version', async (_, bytes, note) => {
  // file-type takes the little-endian mark for the start of an MPEG frame.
  const { mode: _mode, ...decoded } = await decodeBytes(bytes, { mime: 'audio/mpeg' });
  expect(decoded).toEqual({ kind: 'text', text: 'text.txt', version: SAMPLE, note });
});

test.skipIf(process.platform === 'win32')('a version is its owner’s alone', async () => {
  expect((await decodeBytes(little(SAMPLE))).mode).toBe(0o600);
});

test.each([
  ['Windows-1252', 'The café’s “special” is 3 € – and the crème is free.'],
  ['Windows-1252', 'id,name,city\n1,José Muñoz,São Paulo\n2,Zoë Müller,Besançon\n'],
  ['CP932', '氏名,部署\r\n山﨑健,営業\r\n'],
  ['Windows-1251', 'Имя;Город'],
  ['Windows-1250', 'Imię;Miasto\nŁukasz;Łódź\n'],
  ['Windows-1253', 'Όνομα;Πόλη\n'],
  ['Windows-1255', 'שם,עיר\nדוד,חיפה\n'],
  ['IBM866', 'Имя;Город\nИван;Москва\n'],
  ['Big5', '姓名,部門\n陳大文,業務\n'],
  ['CP949', '이름,부서\n김똠방,영업\n'],
  ['Windows-1251', 'Этот файл был сохранён в старой программе, и его нужно прочитать без потерь.'],
  ['CP932', 'このファイルは古いプログラムで保存されたので、正しく読む必要があります。'],
  ['GB18030', '这个文件是用一个旧的程序保存的，我们需要正确地读出它的内容。'],
])('%s is converted, and the guess is told (%#)', async (encoding, text) => {
  expect(await decodeBytes(encode(text, encoding))).toMatchObject({
    version: text,
    note: `encoding guessed as ${encoding}`,
  });
});

test('a legacy file that is one line of many megabytes is read', async () => {
  const line = Buffer.alloc(9 * MIB, encode('日本語の文章です', 'cp932'));
  expect((await decodeBytes(line)).version?.slice(0, 8)).toBe('日本語の文章です');
});

test.each([
  ['a single accent', encode('café', 'cp1252')],
  ['one name after much ASCII', encode(`${'1,plain\n'.repeat(10_000)}2,Иван Петров,Москва\n`, 'cp1251')],
  ['UTF-8 with a bad byte', Buffer.concat([Buffer.from('✓ größer\n'), Buffer.of(0xff, 0x0a)])],
])('with as little to go by as %s, the note names the guess', async (_, bytes) => {
  expect((await decodeBytes(bytes)).note).toMatch(/^encoding guessed as \S+$/);
});

test('UTF-8 that ends within a character is not taken for another encoding', async () => {
  expect(await decodeBytes(Buffer.from('日本語の文章').subarray(0, -1))).toMatchObject({
    version: '日本語の文\ufffd',
    note: 'some bytes are not valid UTF-8',
  });
});

test('a stray NUL makes text neither binary nor UTF-16', async () => {
  const text = `name,city,amount\nJosé\0,Zürich,12.50\n${'Ann,Paris,3\n'.repeat(6)}`;
  expect(await decodeBytes(text)).toEqual({ kind: 'text' });
  expect((await decodeBytes(Buffer.from(text, 'latin1'))).version).toBe(text);
});

test.each(['日本語の文章です\n', 'Привет мир'])('unmarked UTF-16 needs little ASCII: %j', async (text) => {
  for (const bytes of [little(text), big(text)]) expect((await decodeBytes(bytes)).version).toBe(text);
});

test('binary stays a file', async () => {
  const noise = Buffer.concat(
    Array.from({ length: 64 }, (_, i) => createHash('sha512').update(`${i}`).digest()),
  );
  for (const bytes of [noise, noise.filter(Boolean), Buffer.alloc(64)]) {
    expect(await decodeBytes(bytes, { mime: 'font/woff' })).toEqual({ kind: 'file', mime: 'font/woff' });
  }
  expect(await decodeBytes('start', { size: 3000 * MIB })).toEqual({ kind: 'file' });
});

test('a long text is cut at a character, and says so', async () => {
  const { version, note } = await decodeBytes(little(`\ufeffab${'😀'.repeat(MIB)}`));
  expect(note).toBe('text version cut at 2 MiB');
  expect(TEXT_BYTES - Buffer.byteLength(version!)).toBeOneOf([0, 1, 2, 3]);
  expect(version!.slice(-100)).toMatch(/😀\n\n\[Cut here: .*\]\n$/);
});
