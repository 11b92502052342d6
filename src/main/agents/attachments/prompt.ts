// What an agent is told of a message's attachments, and which of them it is shown. It is pure, and reads no file.
import { displayName, oneLine } from '@shared/attachment-names';
import { MIB } from '@shared/limits';
import { counted } from '@shared/wording';
import type { Prepared, StoredFile } from './attachments';

/** What a provider can be shown inline. */
export interface Accepts {
  images: boolean;
  pdfs: boolean;
}

export interface Budget {
  items: number;
  /** The base64 that the conversation still has room for. */
  bytes: number;
  /** The pages of PDF that it still has room for. */
  pages: number;
}

export interface Inline {
  kind: 'image' | 'document';
  name: string;
  file: StoredFile;
  /** None for an image. */
  pages: number;
}

/** Model APIs refuse a request of about 32 MB, and the rest of the conversation needs some of that. */
export const MESSAGE_INLINE_BYTES = 20 * MIB;
/** They also refuse more pages than this in all the PDFs of a request, which holds the whole conversation. */
export const INLINE_PDF_PAGES = 100;

export const base64Bytes = (bytes: number): number => 4 * Math.ceil(bytes / 3);

const exists = (file: Prepared): boolean => !file.gone && file.path !== undefined;

function inlineKind(file: Prepared, accepts: Accepts): Inline['kind'] | undefined {
  if (file.kind === 'image') return accepts.images ? 'image' : undefined;
  return file.kind === 'pdf' && accepts.pdfs && file.page_count ? 'document' : undefined;
}

/** The files to show inline, by their numbers. A file that does not fit is skipped, and a smaller one after it may still go. */
function choose(files: readonly Prepared[], accepts: Accepts, budget: Budget): Map<number, Inline> {
  const chosen = new Map<number, Inline>();
  let room = Math.min(budget.bytes, MESSAGE_INLINE_BYTES);
  let pagesLeft = budget.pages;
  for (const [index, each] of files.entries()) {
    const kind = exists(each) ? inlineKind(each, accepts) : undefined;
    const { inline: file } = each;
    if (!kind || !file || chosen.size >= budget.items || base64Bytes(file.bytes) > room) continue;
    const pages = kind === 'document' ? (each.page_count ?? 0) : 0;
    if (pages > 0 && pages > pagesLeft) continue;
    pagesLeft -= pages;
    room -= base64Bytes(file.bytes);
    chosen.set(index + 1, { kind, name: displayName(each.name), file, pages });
  }
  return chosen;
}

/** Such as "6", "1 and 2" or "1, 3–6 and 9". */
export function numberList(numbers: readonly number[]): string {
  const runs: number[][] = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.at(-1) === number - 1) run.push(number);
    else runs.push([number]);
  }
  const parts = runs.flatMap((run) => (run.length > 2 ? [`${run[0]}–${run.at(-1)}`] : run.map(String)));
  return [parts.slice(0, -1).join(', '), parts.at(-1)].filter(Boolean).join(' and ');
}

function firstLine(files: readonly Prepared[], inline: readonly number[]): string {
  const noun = files.every((file) => file.kind === 'image' && exists(file)) ? 'image' : 'file';
  const shown =
    inline.length === files.length
      ? 'All are shown inline, and can also be opened by path.'
      : inline.length === 0
        ? 'None is shown inline; open them by path.'
        : `${numberList(inline)} ${inline.length === 1 ? 'is' : 'are'} shown inline; open the rest by path.`;
  return `The person attached ${counted(files.length, noun)}. The numbers are the person's own. ${shown}`;
}

function lineOf({ name, kind, mime, page_count, textPath, note, path }: Prepared, number: number): string {
  const facts = [
    kind !== 'image' && mime,
    page_count !== undefined && counted(page_count, 'page'),
    note && oneLine(note),
    textPath && `text version: ${textPath}`,
  ].filter(Boolean);
  return `${number}. ${displayName(name)}${facts.length > 0 ? ` [${facts.join(', ')}]` : ''} — ${path}`;
}

export function buildPrompt(
  text: string,
  files: readonly Prepared[],
  accepts: Accepts,
  budget: Budget,
): { text: string; inline: Inline[] } {
  if (files.length === 0) return { text, inline: [] };
  const inline = choose(files, accepts, budget);
  const block = [
    '<attached_files>',
    firstLine(files, [...inline.keys()]),
    ...files.flatMap((file, index) => (exists(file) ? [lineOf(file, index + 1)] : [])),
    ...files.flatMap((file) =>
      exists(file) ? [] : [`- ${displayName(file.name)} [gone: it is no longer stored]`],
    ),
    '</attached_files>',
  ].join('\n');
  return { text: text.trim() === '' ? block : `${text}\n\n${block}`, inline: [...inline.values()] };
}
