// A prompt as a line of Claude Code's input.
import type { Prompt } from '../../attachments/compose';
import { isSlashCommand } from '../../notes';

/** A command's arguments are all of the last block, so the list goes before it: `/model` would take it for a name. */
function textsOf({ text, words }: Prompt): string[] {
  return words !== undefined && isSlashCommand(words) ? [text.slice(words.length).trim(), words] : [text];
}

export function userMessage(prompt: Prompt): object {
  const blocks = [
    ...prompt.inline.map(({ kind, name, mime, base64 }) => ({
      type: kind,
      source: { type: 'base64', media_type: mime, data: base64 },
      ...(kind === 'document' && { title: name }),
    })),
    ...textsOf(prompt).map((text) => ({ type: 'text', text })),
  ];
  return { type: 'user', message: { role: 'user', content: blocks.length > 1 ? blocks : prompt.text } };
}
