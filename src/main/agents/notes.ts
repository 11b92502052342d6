// Tandem's own words to the model, which follow a person's message. A provider's record keeps them as part of that.
import type { Prompt } from './attachments/compose';

const AT_END = /\n\n<tandem-notes>\n[^]*\n<\/tandem-notes>\s*$/;

export function withNotes(prompt: Prompt, notes: readonly string[]): Prompt {
  if (notes.length === 0) return prompt;
  return { ...prompt, text: `${prompt.text}\n\n<tandem-notes>\n${notes.join('\n')}\n</tandem-notes>` };
}

export const withoutNotes = (text: string): string => text.replace(AT_END, '');

/** Such a message is for the provider itself, which would take anything after it for its arguments. */
export const isSlashCommand = (text: string): boolean => /^\s*\/[\w:.-]+(\s|$)/.test(text);
