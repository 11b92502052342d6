// A program's arguments as one line in a text field, and back.

/** Quotes group words, and that is all: a backslash is itself, as in a Windows path. */
const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;

export function lineOf(words: readonly string[]): string {
  return words
    .map((word) => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`))
    .join(' ');
}

/** Nothing if a quote is not closed. */
export function wordsIn(line: string): string[] | undefined {
  if (line.replaceAll(WORD, '').trim()) return undefined;
  return (line.match(WORD) ?? []).map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
