// A message with attachments, made ready for a provider. The base64 exists only from here to the provider's input.
import { readFile } from 'node:fs/promises';
import type { Prepared } from './attachments';
import { type Accepts, type Budget, buildPrompt, type Inline } from './prompt';

export interface Prompt {
  text: string;
  /** In order, to go before the text. */
  inline: (Pick<Inline, 'kind' | 'name'> & { mime: string; base64: string })[];
}

export async function compose(
  words: string,
  prepared: readonly Prepared[],
  accepts: Accepts,
  budget: Budget,
): Promise<Prompt> {
  let files = prepared;
  for (;;) {
    const { text, inline } = buildPrompt(words, files, accepts, budget);
    const reads = await Promise.allSettled(inline.map(({ file }) => readFile(file.path, 'base64')));
    const unread = inline.filter((_, index) => reads[index]?.status === 'rejected').map(({ file }) => file);
    const data = reads.map((read) => (read.status === 'fulfilled' ? read.value : ''));
    if (unread.length === 0)
      return {
        text,
        inline: inline.map(({ kind, name, file }, index) => ({
          kind,
          name,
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
