// A file that is being named in the box, after an @.

export interface Mention {
  /** Where its @ is. */
  start: number;
  /** What has been typed of its path. */
  typed: string;
}

/** The one that ends at the caret. An @ inside a word, as in an address, starts none. */
export function mentionAt(text: string, caret: number): Mention | undefined {
  const word = text.slice(text.lastIndexOf('@', caret - 1), caret);
  const start = caret - word.length;
  const [, quoted, bare] = /^@(?:"([^"\n]{0,500})|([^\s"]{0,500}))$/.exec(word) ?? [];
  const typed = quoted ?? bare;
  return typed === undefined || /[^\s([]/.test(text[start - 1] ?? '') ? undefined : { start, typed };
}

/** What takes a mention's place. A folder's stays open, so that typing goes on inside it. */
export function mentionOf(path: string): string {
  const quote = /\s/.test(path) ? '"' : '';
  return path.endsWith('/') ? `@${quote}${path}` : `@${quote}${path}${quote} `;
}
