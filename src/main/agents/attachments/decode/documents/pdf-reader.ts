// Reads a PDF's pages with pdf.js, and finds out what it had to mend or leave out. Scripts run only in pdf.js's
// viewer, which is not here, and its one way to load anything is replaced.
import { getDocumentProxy } from 'unpdf';
import type { Output } from './output.ts';
import { type Annotation, annotationLines } from './pdf-annotations.ts';
import { readCharacterMap } from './pdf-character-maps.ts';
import { hasStacks, linesOf } from './pdf-lines.ts';
import { type Pdf, piecesOn } from './pdf-piece.ts';
import { strokesOn, withStrikes } from './pdf-strikes.ts';

/** pdf.js's level at which it warns. */
const WARNINGS = 1;
/** Its warnings about a page's content that mean a loss. Most others are about how a font would be drawn. */
const LOST_CONTENT = /ignoring (errors|XObject|sub-stream)|invalid stream|flate stream|XRef/i;
/** Finding strikes means going through a page's drawing too, which must leave most of the time limit for the text. */
const STRIKES_MS = 8000;

export interface Reading {
  /** Absent when it did not open. */
  pages?: number;
  pagesWithoutText: number;
  encrypted: boolean;
  damaged: boolean;
  hasStacks: boolean;
  /** The first page for which there was no time to find strikes. */
  strikesMissedFrom?: number;
  /** It is a form in Adobe's XML, whose pages are only a placeholder. */
  xmlForm: boolean;
  /** A font needs a character map that could not be loaded. */
  lacksCharacterMap: boolean;
}

async function readPages(pdf: Pdf, output: Output, reading: Reading, warnings: string[]): Promise<void> {
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number++) pages.push(await pdf.getPage(number));
  reading.pages = pages.length;
  reading.damaged = warnings.length > 0;
  const { info } = await pdf.getMetadata();
  const has = (flag: string): boolean => Boolean(Reflect.get(info, flag));
  reading.encrypted = has('EncryptFilterName');
  reading.xmlForm = has('IsXFAPresent') && !has('IsAcroFormPresent');

  const damaged = (): never[] => {
    reading.damaged = true;
    return [];
  };
  const strikesUntil = performance.now() + STRIKES_MS;
  for (const page of pages) {
    if (output.full) break;
    output.heading(`Page ${page.pageNumber}`);
    const pieces = await piecesOn(page).catch(damaged);
    const annotations: Annotation[] = await page.getAnnotations().catch(damaged);
    if (performance.now() > strikesUntil) reading.strikesMissedFrom ??= page.pageNumber;
    // What pdf.js cannot draw is no loss to the text, so its complaints about that are dropped.
    const { length } = warnings;
    const strokes =
      pieces.length > 0 && !reading.strikesMissedFrom ? await strokesOn(page).catch(damaged) : [];
    warnings.length = length;

    const text = linesOf(withStrikes(pieces, strokes), output);
    if (!text) reading.pagesWithoutText++;
    reading.hasStacks ||= hasStacks(pieces);
    for (const line of [text, ...annotationLines(annotations, pieces, output)])
      if (line) output.write(`${line}\n`);
    page.cleanup();
  }
  reading.damaged ||= warnings.some((warning) => LOST_CONTENT.test(warning));
}

async function read(data: Buffer, output: Output): Promise<Reading> {
  const reading: Reading = {
    pagesWithoutText: 0,
    encrypted: false,
    damaged: false,
    hasStacks: false,
    xmlForm: false,
    lacksCharacterMap: false,
  };
  class OnlyCharacterMaps {
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
      if (kind !== 'cMapUrl') throw new Error('Nothing else is loaded from outside the PDF');
      return readCharacterMap(filename).catch((error: unknown) => {
        reading.lacksCharacterMap = true;
        throw error;
      });
    }
  }
  // pdf.js mends a broken file without failing, and says so only on the console.
  const warnings: string[] = [];
  const { warn } = console;
  console.warn = (message: unknown) => void warnings.push(String(message));
  let pdf: Pdf | undefined;
  try {
    pdf = await getDocumentProxy(data, {
      verbosity: WARNINGS,
      BinaryDataFactory: OnlyCharacterMaps,
      cMapPacked: true,
      // unpdf would take the fonts of pdfjs-dist where that is installed, as it is in a checkout alone.
      useSystemFonts: true,
      useWorkerFetch: false,
      useWasm: false,
      // Pictures are not decoded, and fonts are not installed, when a page's drawing is gone through.
      maxImageSize: 0,
      disableFontFace: true,
    });
    await readPages(pdf, output, reading, warnings);
  } catch (error) {
    // What pdf.js finds wrong with a file comes as one of its own exceptions.
    if (!(error instanceof Error) || !error.name.endsWith('Exception')) throw error;
    if (error.name === 'PasswordException' || /encrypt/i.test(error.message)) reading.encrypted = true;
    else reading.damaged = true;
  } finally {
    await pdf?.loadingTask.destroy();
    console.warn = warn;
  }
  return reading;
}

let last: Promise<unknown> = Promise.resolve();

/** One at a time, since there is one console. It takes over `data`. */
export function readPdf(data: Buffer, output: Output): Promise<Reading> {
  const next = (): Promise<Reading> => read(data, output);
  const reading = last.then(next, next);
  last = reading;
  return reading;
}
