// Finds which kind of document a zip is, if any, and reads it. The officeparser package is not used: it brings an OCR
// engine and a second pdf.js, and cannot be held to a limit on inflation.
import type { Decoded } from '@shared/decoded';
import { readDocx } from './docx.ts';
import { linksOf, targetsOf } from './links.ts';
import { readOdf } from './odf.ts';
import { Output } from './output.ts';
import { readPptx } from './pptx.ts';
import type { Source } from './source.ts';
import { DAMAGED, Unreadable, withoutText, withPartOfText } from './unreadable.ts';
import { readXlsx } from './xlsx.ts';
import { Zip } from './zip.ts';

const OFFICE = 'application/vnd.openxmlformats-officedocument';
const FORMATS = [
  { main: 'word/document.xml', mime: `${OFFICE}.wordprocessingml.document`, read: readDocx },
  { main: 'xl/workbook.xml', mime: `${OFFICE}.spreadsheetml.sheet`, read: readXlsx },
  { main: 'ppt/presentation.xml', mime: `${OFFICE}.presentationml.presentation`, read: readPptx },
];
const ODF = /^application\/vnd\.oasis\.opendocument\.(text|spreadsheet|presentation)(-template)?$/;
/** The start of a document whose directory is lost: its first entry's name, 30 bytes in. */
const FIRST_ENTRY =
  /^.{30}(\[Content_Types\]\.xml|_rels\/|docProps\/|word\/|xl\/|ppt\/|mimetype.*opendocument)/s;

interface Format {
  mime: string;
  read(output: Output): Promise<void>;
}

async function formatOf(zip: Zip): Promise<Format | undefined> {
  if (zip.has('mimetype')) {
    for await (const chunk of zip.read('mimetype')) {
      const [mime, type] = ODF.exec(chunk.toString().trim()) ?? [];
      if (mime && type) return { mime, read: (output) => readOdf(zip, type, output) };
      break;
    }
  }
  if (!zip.has('_rels/.rels')) return undefined;
  const [main = ''] = targetsOf(await linksOf(zip, ''), 'officeDocument');
  // The main part's name may differ, as `word/document2.xml` does. An Excel binary workbook's ends in `.bin`.
  const format = FORMATS.find((known) => known.main === main.toLowerCase().replace(/\d+(?=\.xml$)/, ''));
  return format && { mime: format.mime, read: (output) => format.read(zip, main, output) };
}

/** `seen` is file-type's answer, which can tell a template or a file with macros, but often says only "zip". */
export async function decodeZip(source: Source, folder: string, seen: string | undefined): Promise<Decoded> {
  const specific = seen === 'application/zip' ? undefined : seen;
  const zip = await Zip.open(source);
  if (!zip) {
    const document = FIRST_ENTRY.test((await source.read(0, 128)).toString('latin1'));
    return document
      ? { mime: specific, kind: 'document', note: withoutText(DAMAGED) }
      : { mime: seen, kind: 'file' };
  }
  const output = new Output();
  let format: Format | undefined;
  let fault: string | undefined;
  try {
    format = await formatOf(zip);
    if (!format) return { mime: seen, kind: 'file' };
    await format.read(output);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    fault = error.message;
  }
  const known = { mime: specific ?? format?.mime, kind: 'document' } as const;
  if (!output.hasContent) return { ...known, note: fault ? withoutText(fault) : 'no text was found in it' };
  return { ...known, ...(await output.save(folder, fault && withPartOfText(fault))) };
}
