// A message with attachments, made ready for a provider. The base64 exists only from here to the provider's input.
import { readFile } from 'node:fs/promises';
import type { Prepared, StoredFile } from './attachments';
import { type Accepts, type Budget, buildPrompt, type Inline } from './prompt';

export interface Prompt {
  text: string;
  /** The start of `text` that the person wrote, if a list of attachments follows it. */
  words?: string;
  /** In order, to go before the text. */
  inline: (Pick<Inline, 'kind' | 'name' | 'pages'> & { mime: string; base64: string })[];
}

/** The agent's own tools would show the model the same bytes, in a turn that cannot be taken back. */
const REFUSED = "the model's server refused a message that showed it, so do not open it as an image or a PDF";

/** If the message was `refused`, what was inline then goes by path, with a warning. */
export async function compose(
  words: string,
  prepared: readonly Prepared[],
  accepts: Accepts,
  budget: Budget,
  refused = false,
): Promise<Prompt> {
  let files = prepared;
  if (refused) {
    const shown = buildPrompt(words, files, accepts, budget).inline.map(({ file }) => file);
    files = files.map(({ inline, ...file }) =>
      inline && shown.includes(inline)
        ? { ...file, note: [file.note, REFUSED].filter(Boolean).join('; ') }
        : file,
    );
  }
  for (;;) {
    const { text, inline } = buildPrompt(words, files, accepts, budget);
    const unread: StoredFile[] = [];
    const shown = await Promise.all(
      inline.map(async ({ file, ...facts }) => {
        const base64 = await readFile(file.path, 'base64').catch(() => void unread.push(file));
        return { ...facts, mime: file.mime, base64: base64 ?? '' };
      }),
    );
    if (unread.length === 0) return { text, words, inline: shown };
    // A file that cannot be read goes by its path, and the list must say so.
    files = files.map((file) =>
      file.inline && unread.includes(file.inline) ? { ...file, inline: undefined } : file,
    );
  }
}
