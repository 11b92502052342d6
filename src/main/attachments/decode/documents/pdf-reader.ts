// Reads a PDF's pages with pdf.js, and finds out what it had to mend or leave out. Scripts run only in pdf.js's
// viewer, which is not here, and its one way to load anything is replaced.
import { getDocumentProxy } from 'unpdf';
import type { Output } from './output.ts';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** pdf.js's level at which it warns. */
const WARNINGS = 1;
/** Its warnings about a page's content that mean a loss. Most others are about how a font would be drawn. */
const LOST_CONTENT = /ignoring (errors|XObject|sub-stream)|invalid stream|flate stream|XRef/i;

export interface Reading {
  /** Absent when it did not open. */
  pages?: number;
  pagesWithoutText: number;
  encrypted: boolean;
  damaged: boolean;
  /** A font needs one of Adobe's CJK character maps, which unpdf does not carry. */
  lacksCharacterMap: boolean;
}

async function readPages(pdf: Pdf, output: Output, reading: Reading, warnings: string[]): Promise<void> {
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number++) pages.push(await pdf.getPage(number));
  reading.pages = pages.length;
  reading.damaged = warnings.length > 0;
  const { info } = await pdf.getMetadata();
  reading.encrypted = 'EncryptFilterName' in info && Boolean(info.EncryptFilterName);

  for (const page of pages) {
    if (output.full) break;
    output.heading(`Page ${page.pageNumber}`);
    const content = await page.getTextContent().catch(() => void (reading.damaged = true));
    const items =
      content?.items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')) ?? [];
    const text = items.join('').replaceAll('\0', '').trim();
    if (text) output.write(`${text}\n`);
    else reading.pagesWithoutText++;
    page.cleanup();
  }
  reading.damaged ||= warnings.some((warning) => LOST_CONTENT.test(warning));
}

async function read(data: Buffer, output: Output): Promise<Reading> {
  const reading: Reading = {
    pagesWithoutText: 0,
    encrypted: false,
    damaged: false,
    lacksCharacterMap: false,
  };
  class NoData {
    fetch({ kind }: { kind: string }): Promise<never> {
      reading.lacksCharacterMap ||= kind === 'cMapUrl';
      return Promise.reject(new Error('Nothing is loaded from outside the PDF'));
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
      BinaryDataFactory: NoData,
      useWorkerFetch: false,
      useWasm: false,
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
