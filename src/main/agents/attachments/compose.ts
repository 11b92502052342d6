// A message with attachments, made ready for a provider. The base64 exists only from here to the provider's input.
import { readFile } from 'node:fs/promises';
import type { Prepared } from './attachments';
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
    const reads = await Promise.allSettled(inline.map(({ file }) => readFile(file.path, 'base64')));
    const unread = inline.filter((_, index) => reads[index]?.status === 'rejected').map(({ file }) => file);
    const data = reads.map((read) => (read.status === 'fulfilled' ? read.value : ''));
    if (unread.length === 0)
      return {
        text,
        words,
        inline: inline.map(({ kind, name, pages, file }, index) => ({
          kind,
          name,
          pages,
          mime: file.mime,
          base64: data[index] ?? '',
        })),
      };
    // One that cannot be read goes by its path, and the list must say so.
    files = files.map((file) =>
      file.inline && unread.includes(file.inline) ? { ...file, inline: undefined } : file,
    );
  }
}
