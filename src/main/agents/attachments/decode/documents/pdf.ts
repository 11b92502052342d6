// A PDF's text and page count. The count lets it go inline to a model, whose API may refuse the whole conversation
// over one bad file, so only a file that is whole and not encrypted gets one.
import { inflateSync } from 'node:zlib';
import type { Decoded } from '@shared/decoded';
import { MIB, Output } from './output.ts';
import { type Reading, readPdf } from './pdf-reader.ts';
import type { Source } from './source.ts';
import {
  DAMAGED,
  ENCRYPTED,
  INFLATED_BYTES,
  TOO_INFLATED,
  withoutText,
  withPartOfText,
} from './unreadable.ts';

/** pdf.js holds the file in memory. */
const PDF_BYTES = 100 * MIB;
/** Readers look this far from either end for a PDF's first and last marks. */
const MARGIN_BYTES = 1024;
/** Enough of what comes before a stream to hold its dictionary. */
const DICTIONARY_BYTES = 2048;

const PDF = { mime: 'application/pdf', kind: 'pdf' } as const;

async function endsWhole(source: Source): Promise<boolean> {
  return /%%EOF[\s\0]*$/.test((await source.tail(MARGIN_BYTES)).toString('latin1'));
}

export async function isPdf(source: Source): Promise<boolean> {
  const start = (await source.read(0, MARGIN_BYTES)).indexOf('%PDF-');
  return start === 0 || (start > 0 && (await endsWhole(source)));
}

/**
 * pdf.js inflates without a limit and checks no checksum, so this goes first. Pictures and embedded files do not count,
 * as reading text leaves them packed. An encrypted file's streams seem broken.
 */
function checkStreams(data: Buffer): 'sound' | 'broken' | 'too large' {
  let left = INFLATED_BYTES;
  let broken = false;
  for (let at = data.indexOf('stream'); at >= 0; at = data.indexOf('stream', at + 1)) {
    const before = data.toString('latin1', Math.max(0, at - DICTIONARY_BYTES), at).trimEnd();
    const dictionary = before.slice(before.lastIndexOf('obj') + 1);
    if (!dictionary.endsWith('>>') || !/\/Filter[\s[]*\/Fl/.test(dictionary)) continue;
    if (/\/(Image|EmbeddedFile)\b/.test(dictionary)) continue;
    const opening = /^stream *(\r\n|\r|\n)(\s*endstream)?/.exec(data.toString('latin1', at, at + 32));
    if (!opening || opening[2]) continue;
    try {
      left -= inflateSync(data.subarray(at + opening[0].length), { maxOutputLength: left + 1 }).length;
    } catch (error) {
      if (error instanceof RangeError) return 'too large';
      broken = true;
    }
    if (left < 0) return 'too large';
  }
  return broken ? 'broken' : 'sound';
}

function whyNoText({ pages, encrypted, damaged, lacksCharacterMap }: Reading): string {
  if (encrypted && pages === undefined) return withoutText(ENCRYPTED);
  if (damaged) return withoutText(DAMAGED);
  const reason = lacksCharacterMap
    ? withoutText('its fonts cannot be read')
    : 'no text was found, so it may be scanned';
  return encrypted ? `${ENCRYPTED}; ${reason}` : reason;
}

function caveats(reading: Reading, hasPictures: boolean): string {
  const { pages, pagesWithoutText, encrypted, damaged, lacksCharacterMap, xmlForm } = reading;
  const notes = encrypted ? [`${ENCRYPTED}, but opens without a password`] : [];
  if (damaged) notes.push(withPartOfText(DAMAGED));
  else if (lacksCharacterMap) notes.push(withPartOfText('a font cannot be read'));
  else if (pagesWithoutText)
    notes.push(`no text on ${pagesWithoutText} of ${pages} pages, which may be scanned`);
  else if (hasPictures) notes.push('pictures left out of its text version');
  if (reading.hasStacks) notes.push('fractions or other stacked text flattened in its text version');
  if (reading.strikesMissedFrom)
    notes.push(`struck-out text is not marked from page ${reading.strikesMissedFrom}`);
  if (xmlForm) notes.push(withPartOfText('it is an XFA form'));
  return notes.join('; ');
}

export async function decodePdf(source: Source, folder: string): Promise<Decoded> {
  if (source.size > PDF_BYTES) return { ...PDF, note: withoutText('over 100 MiB') };
  const data = await source.read(0, source.size);
  const streams = checkStreams(data);
  if (streams === 'too large') return { ...PDF, note: withoutText(TOO_INFLATED) };
  const whole = data.toString('latin1', 0, 5) === '%PDF-' && (await endsWhole(source));
  // A picture is a stream, and a stream's dictionary is never packed.
  const hasPictures = ['/Subtype/Image', '/Subtype /Image'].some((mark) => data.includes(mark));

  const output = new Output();
  const reading = await readPdf(data, output);
  reading.damaged ||= !whole || reading.pages === 0 || (streams === 'broken' && !reading.encrypted);
  const known = reading.damaged || reading.encrypted ? PDF : { ...PDF, pages: reading.pages };
  if (!output.hasContent) return { ...known, note: whyNoText(reading) };
  return { ...known, ...(await output.save(folder, caveats(reading, hasPictures))) };
}
