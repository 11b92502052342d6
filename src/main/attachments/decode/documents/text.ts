// Tells text from binary, and gives text in another encoding than UTF-8 a version in it.
import { isAscii } from 'node:buffer';
import { analyse } from 'chardet';
import type { Decoded } from '@shared/decoded';
import { Output, TEXT_BYTES } from './output.ts';
import type { Source } from './source.ts';

/** Enough UTF-32 to overfill a text version. Nothing further on is looked at. */
const SAMPLE_BYTES = 4 * TEXT_BYTES + 1024;
/** chardet is slow, and learns no more from a longer sample. */
const GUESS_BYTES = 32 * 1024;
/** Below this score of chardet's, out of 100, the commonest legacy encoding is the better guess. */
const GUESS_CONFIDENCE = 25;
/** Text has a stray control character at most. In random bytes, they are a tenth. */
const CONTROL_SHARE = 0.02;
/** Those that neither lay out text nor colour a log. */
const CONTROLS = /[\0-\x06\x0e-\x19\x1c-\x1e]+/g;
/** In other encodings, under half of what lies beyond ASCII happens to be valid UTF-8. */
const SOUND_SHARE = 0.6;
const MARKS = [
  ['fffe0000', 'UTF-32LE'],
  ['0000feff', 'UTF-32BE'],
  ['fffe', 'UTF-16LE'],
  ['feff', 'UTF-16BE'],
  ['efbbbf', 'UTF-8'],
] as const;

/** TextDecoder has no UTF-32. The first character is the mark. */
function utf32(sample: Buffer, little: boolean): string {
  let text = '';
  for (let at = 4; at + 4 <= sample.length; at += 4) {
    text += String.fromCodePoint(little ? sample.readUInt32LE(at) : sample.readUInt32BE(at));
  }
  return text;
}

/** Undefined when the bytes are not text in that encoding, or the runtime does not know it. */
function read(sample: Buffer, encoding: string, partial: boolean, fatal = true): string | undefined {
  let text: string;
  try {
    if (encoding.startsWith('UTF-32')) text = utf32(sample, encoding.endsWith('LE'));
    else text = new TextDecoder(encoding, { fatal }).decode(sample, { stream: partial });
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) return undefined;
    throw error;
  }
  const controls = text.length - text.replace(CONTROLS, '').length;
  return controls > Math.round(text.length * CONTROL_SHARE) ? undefined : text;
}

/** chardet knows UTF-16 only by its mark. Without one it shows in its ASCII, of which any script has some. */
function guesses(sample: Buffer): string[] {
  const start = sample.subarray(0, GUESS_BYTES);
  const count = (encoding: string, pattern: RegExp): number =>
    new TextDecoder(encoding).decode(start).match(pattern)?.length ?? 0;
  const order = count('UTF-16LE', /[\n -~]/g) - count('UTF-16BE', /[\n -~]/g);
  if (order === 0) return legacyGuesses(sample);
  const wide = order > 0 ? 'UTF-16LE' : 'UTF-16BE';
  // A stray NUL in other text also makes one such character, but leaves its line ends a byte long.
  const wideLines = count(wide, /\n/g) * 2 > count('latin1', /\n/g);
  return wideLines ? [wide, ...legacyGuesses(sample)] : [...legacyGuesses(sample), wide];
}

/** The likeliest first. */
function legacyGuesses(sample: Buffer): string[] {
  // Only the lines beyond ASCII tell encodings apart, and they may come late.
  const telling = sample
    .toString('latin1')
    .split('\n')
    .filter((line) => /[\x80-\xff]/.test(line))
    .join('\n');
  const start = Math.max(0, telling.search(/[\x80-\xff]/) - GUESS_BYTES / 2);
  const names = analyse(Buffer.from(telling.slice(start, start + GUESS_BYTES), 'latin1'))
    .filter(({ name, confidence }) => confidence >= GUESS_CONFIDENCE && !name.startsWith('UTF'))
    .map(({ name }) => (name === 'ISO-8859-1' ? 'windows-1252' : name));
  return [...names, 'windows-1252'];
}

async function convert(text: string, folder: string, note?: string): Promise<Decoded> {
  const output = new Output();
  output.write(text);
  return { kind: 'text', ...(await output.save(folder, note)) };
}

/** UTF-8 with a few bad bytes, such as a log that was cut short, is still mostly sound characters beyond ASCII. */
function isMostlyUtf8(sample: Buffer): boolean {
  const wide = sample.toString().replace(/[\0-\x7f]+/g, '');
  return wide.replaceAll('\ufffd', '').length > wide.length * SOUND_SHARE;
}

/** Judged from its start, because trying each encoding on a whole sample takes some 170 MB. */
function isBinary(start: Buffer): boolean {
  if (MARKS.some(([mark]) => start.toString('hex', 0, 4).startsWith(mark))) return false;
  return ['UTF-8', ...guesses(start)].every((encoding) => read(start, encoding, true) === undefined);
}

export async function decodeText(source: Source, folder: string): Promise<Decoded> {
  if (source.size > GUESS_BYTES && isBinary(await source.read(0, GUESS_BYTES))) return { kind: 'file' };
  const sample = await source.read(0, SAMPLE_BYTES);
  const partial = source.size > sample.length;
  // ISO-2022-JP is also valid ASCII, and shows only in its shift to kanji.
  const shifted = isAscii(sample) && sample.includes('\x1b$B');
  if (!shifted && read(sample, 'UTF-8', partial) !== undefined) return { kind: 'text' };

  const start = sample.toString('hex', 0, 4);
  const marked = MARKS.find(([mark]) => start.startsWith(mark))?.[1];
  const known = marked ?? (isMostlyUtf8(sample) ? 'UTF-8' : undefined);
  if (known) {
    const text = read(sample, known, partial, false);
    const note = text?.includes('\ufffd') ? `some bytes are not valid ${known}` : undefined;
    if (text !== undefined) return convert(text, folder, note);
  }
  for (const encoding of shifted ? ['ISO-2022-JP', 'UTF-8'] : guesses(sample)) {
    const text = read(sample, encoding, partial);
    if (text !== undefined) return convert(text, folder, `encoding guessed as ${encoding}`);
  }
  return { kind: 'file' };
}
