// How pieces of a message are put together and taken apart.

/** What was typed around `part`. If `part` itself has been edited, that is all of `text`. */
export const without = (text: string, part: string): string => text.replace(part, '');

/** A Markdown code block, with a fence that nothing in the text can close, and a line to go on typing in. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  const lines = text.split('\n').map((line) => line.trimEnd());
  return `${fence}\n${lines.join('\n').replace(/^\n+/, '').trimEnd()}\n${fence}\n`;
}
