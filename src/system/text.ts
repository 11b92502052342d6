// The one place where a file's bytes become text, whatever program saved them. jschardet detects the encoding, and
// the rest of this file makes up for what it misreads when left alone: short texts, coloured logs and binary data.
import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

export interface FileText {
  /** Without its byte-order mark. */
  text: string;
  /** `UTF-8`, or the detector's name for another encoding. */
  encoding: string;
  /** The file starts with a byte-order mark. */
  marked: boolean;
  /** The encoding comes from statistics, which a few bytes can mislead. */
  guessed: boolean;
}

export const UTF8 = 'UTF-8';
const MARK = '\uFEFF';
/** UTF-16, UTF-32 and ISO-2022-JP can be valid UTF-8 too. They show in their control characters. */
const ONLY_SEEMS_UTF8 = /[\0-\x06].[\0-\x06]|\x1b\$B/s;
/** Encodings that show in the structure of their bytes, and the commonest of those that do not. */
const PLAIN_TO_SEE = [
  ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'],
  ['cp932', 'euc_jis_2004', 'iso2022_jp_2', 'gb18030', 'big5hkscs', 'cp949', 'cp1252'],
].flat();
/** What else systems and spreadsheets save. Only statistics tell these apart, and each makes a misreading likelier. */
const CODE_PAGES = [
  ['cp1250', 'cp1251', 'cp1253', 'cp1254', 'cp1255', 'cp1256', 'cp1257', 'cp874'],
  ['iso8859-2', 'koi8-r', 'cp866', 'cp850'],
].flat();
/** Those statistics are noise until a file has this many different matches of one of these. */
const EVIDENCE = [
  // Letters beyond ASCII. A list of prices in pounds has only one, however long it is.
  [/[\x80-\xff]/g, 4],
  // Places in words, for a language with few such letters, as Slovene is.
  [/[a-z][\x80-\xff]/g, 6],
  // A word in another alphabet.
  [/[\x80-\xff]{3}/g, 1],
] as const;
/** The detector's statistics read no further. */
const SCORED_BYTES = 16 * 1024;
/** In other encodings, under half of what lies beyond ASCII happens to be valid UTF-8. */
const SOUND_SHARE = 0.6;
/** No text in an 8-bit encoding has these, short of a stray one. */
const CONTROLS = /[\0-\x06\x0e-\x19]/g;
const STRAY_SHARE = 0.025;
/** Binary data that is short of that share, such as the pixels of a bright picture, still has many different ones. */
const BINARY_KINDS = 8;
const BINARY_SHARE = 0.01;
/** Bytes beyond ASCII, with the words around them. */
const TELLING = /[ -~]{0,24}[\x80-\xff]+[ -~]{0,24}[\r\n]?/g;

// Their tables take a tenth of a second to load, which a start with UTF-8 settings should not pay.
const load = createRequire(import.meta.url);
const iconv = (): typeof import('iconv-lite') => load('iconv-lite') as typeof import('iconv-lite');
const detector = (): typeof import('jschardet') => load('jschardet') as typeof import('jschardet');

/** The detector would rule UTF-8 out for one bad byte, such as logs have, and takes a coloured log for binary. */
function asUtf8(bytes: Buffer, cut: boolean): string | undefined {
  const text = new TextDecoder(UTF8, { ignoreBOM: true }).decode(bytes, { stream: cut });
  if (ONLY_SEEMS_UTF8.test(text)) return undefined;
  if (isUtf8(bytes)) return text;
  const wide = text.replaceAll(/[\0-\x7f]+/g, '');
  return wide.replaceAll('\uFFFD', '').length >= wide.length * SOUND_SHARE ? text : undefined;
}

/** Long stretches of ASCII would outvote the few bytes that tell code pages apart, so the detector is spared them. */
function sampleOf(bytes: Buffer): Buffer {
  const all = bytes.toString('latin1');
  const controls = all.length - all.replaceAll(CONTROLS, '').length;
  const parts =
    controls > all.length * STRAY_SHARE || /^(\xff\xfe|\xfe\xff)/.test(all) ? null : all.match(TELLING);
  return parts ? Buffer.from(parts.join(''), 'latin1') : bytes;
}

/** The detector has no threshold that would do: it scores a right guess at two kanji below a wrong one at `à la`. */
function candidatesFor(sample: Buffer): string[] {
  const start = sample.toString('latin1', 0, SCORED_BYTES);
  const enough = EVIDENCE.some(([pattern, least]) => new Set(start.match(pattern)).size >= least);
  return enough ? [...PLAIN_TO_SEE, ...CODE_PAGES] : PLAIN_TO_SEE;
}

/** The detector's names leave the byte order of a marked file to its mark, and writing it back needs that order. */
function exactName(detected: string, bytes: Uint8Array): string {
  if (/^(ascii|utf-8)/i.test(detected)) return UTF8;
  const [, width, order = bytes[0] === 0xff ? 'le' : 'be'] = /^utf-(16|32)(?:-(.e))?$/i.exec(detected) ?? [];
  return width ? `UTF-${width}${order.toUpperCase()}` : detected;
}

/** The detector finds a code page for nearly any bytes, and takes a table of small numbers for UTF-16. */
function isBinary({ text, encoding }: FileText): boolean {
  if (encoding.startsWith('UTF') && text.includes('\0')) return true;
  const controls = text.match(CONTROLS) ?? [];
  return controls.length > text.length * BINARY_SHARE && new Set(controls).size >= BINARY_KINDS;
}

function fileText(whole: string, encoding: string): FileText {
  const marked = whole.startsWith(MARK);
  return { text: marked ? whole.slice(1) : whole, encoding, marked, guessed: !marked && encoding !== UTF8 };
}

/** Undefined for a binary file. With `cut`, the bytes are only a file's start, and may end within a character. */
export function bytesToText(bytes: Buffer, { cut = false } = {}): FileText | undefined {
  const plain = asUtf8(bytes, cut);
  if (plain !== undefined) return fileText(plain, UTF8);
  const sample = sampleOf(bytes);
  const detected = detector().chardet.detect(sample, {
    includeEncodings: candidatesFor(sample),
    maxBytes: sample.length,
  });
  if (detected.encoding === null) return undefined;
  const encoding = exactName(detected.encoding, bytes);
  const decoder = iconv().getDecoder(encoding, { stripBOM: false });
  const file = fileText(decoder.write(bytes) + (cut ? '' : (decoder.end() ?? '')), encoding);
  return file.guessed && isBinary(file) ? undefined : file;
}

/** Edited text, in its file's own encoding. Where that would not read back the same, it is in UTF-8. */
export function textToBytes(text: string, { encoding, marked }: FileText): Buffer {
  const whole = marked ? MARK + text : text;
  if (encoding === UTF8) return Buffer.from(whole);
  const bytes = Buffer.from(iconv().encode(whole, encoding));
  return bytesToText(bytes)?.text === text ? bytes : Buffer.from(whole);
}
