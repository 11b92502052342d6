// The one place where a file's bytes become text, whatever program saved them.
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
/** What systems and spreadsheets save. Each further one would make a wrong guess likelier. */
const ENCODINGS = [
  ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'],
  ['cp932', 'euc_jis_2004', 'gb18030', 'big5hkscs', 'cp949'],
  ['cp1250', 'cp1251', 'cp1252', 'cp1253', 'cp1254', 'cp1255', 'cp1256', 'cp1257', 'cp874'],
  ['iso8859-2', 'koi8-r', 'cp866', 'cp850'],
].flat();

// Their tables take a tenth of a second to load, which a start with UTF-8 settings should not pay.
const load = createRequire(import.meta.url);
const iconv = (): typeof import('iconv-lite') => load('iconv-lite') as typeof import('iconv-lite');
const detector = (): typeof import('jschardet') => load('jschardet') as typeof import('jschardet');

/** The detector's names leave the byte order of a marked file to its mark, and writing it back needs that order. */
function exactName(detected: string, bytes: Uint8Array): string {
  if (/^(ascii|utf-8)/i.test(detected)) return UTF8;
  const [, width, order = bytes[0] === 0xff ? 'le' : 'be'] = /^utf-(16|32)(?:-(.e))?$/i.exec(detected) ?? [];
  return width ? `UTF-${width}${order.toUpperCase()}` : detected;
}

function fileText(whole: string, encoding: string): FileText {
  const marked = whole.startsWith(MARK);
  return { text: marked ? whole.slice(1) : whole, encoding, marked, guessed: !marked && encoding !== UTF8 };
}

/** Undefined for a binary file. With `cut`, the bytes are only a file's start, and may end within a character. */
export function bytesToText(bytes: Buffer, { cut = false } = {}): FileText | undefined {
  // Sound UTF-8 needs no guess, and the detector would call a coloured log binary.
  const plain = new TextDecoder(UTF8, { ignoreBOM: true }).decode(bytes, { stream: cut });
  if (!/[\0\uFFFD]/.test(plain)) return fileText(plain, UTF8);
  const found = detector().chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length });
  if (found.encoding === null) return undefined;
  const encoding = exactName(found.encoding, bytes);
  const decoder = iconv().getDecoder(encoding, { stripBOM: false });
  return fileText(decoder.write(bytes) + (cut ? '' : (decoder.end() ?? '')), encoding);
}

/** Edited text, in its file's own encoding. Where that would not read back the same, it is in UTF-8. */
export function textToBytes(text: string, { encoding, marked }: FileText): Buffer {
  const whole = marked ? MARK + text : text;
  if (encoding === UTF8) return Buffer.from(whole);
  const bytes = Buffer.from(iconv().encode(whole, encoding));
  return bytesToText(bytes)?.text === text ? bytes : Buffer.from(whole);
}
