// A query in two steps: a quick look through bytes for lines that may match, and then the match in a line's text.
import { compile, matchEach, type Matched } from '../../terminal/output/matcher';
import { flatten, MOVE_RIGHT, WITHIN_WORD } from './flatten';

export interface Finder {
  /** Offsets in `bytes`, in order, at which the lines around are worth reading. */
  candidates(bytes: Buffer): number[] | Promise<number[]>;
  match(texts: readonly string[]): Matched[] | Promise<Matched[]>;
}

/** Lines with this much of a query are few enough to read. */
const SOUGHT_CHARS = 24;
/** A line is read this far to each side of a candidate, so one in this stretch is enough. */
export const REACH_BYTES = 4096;

const SKIPPED = `(?:${WITHIN_WORD})*`;
const SPACE = String.raw`(?:[ \t]|\xc2\xa0|${MOVE_RIGHT}|${WITHIN_WORD})+`;

/** Matches a character's UTF-8 in either case, in a string that has one character for each byte. */
function bytesOf(char: string): string {
  const cases = [char, char.toUpperCase(), char.toLowerCase(), char.toUpperCase().toLowerCase()];
  const spellings = [...new Set(cases)].map((each) =>
    Buffer.from(each).toString('hex').replaceAll(/../g, '\\x$&'),
  );
  return char < '\x80' ? `[${spellings.join('')}]` : `(?:${spellings.join('|')})`;
}

function literal(query: string): Finder {
  const words = Array.from(query).slice(0, SOUGHT_CHARS).join('').trim().split(/\s+/);
  const inBytes = new RegExp(words.map((word) => Array.from(word, bytesOf).join(SKIPPED)).join(SPACE), 'g');
  const inText = new RegExp(
    query
      .split(/\s+/)
      .map((word) => RegExp.escape(word))
      .join(String.raw`\s+`),
    'iu',
  );
  return {
    candidates(bytes) {
      const [text, found] = [bytes.toString('latin1'), [] as number[]];
      inBytes.lastIndex = 0;
      for (let match = inBytes.exec(text); match; match = inBytes.exec(text)) {
        found.push(match.index);
        const lineEnd = text.indexOf('\n', match.index) + 1 || text.length;
        inBytes.lastIndex = Math.min(lineEnd, match.index + REACH_BYTES / 2);
      }
      return found;
    },
    match: (texts) =>
      texts.flatMap((text, index) => {
        const match = inText.exec(text);
        return match ? { index, from: match.index, to: match.index + match[0].length } : [];
      }),
  };
}

function regular(query: string): Finder {
  const pattern = compile('query', query, 'im');
  const match: Finder['match'] = (texts) => matchEach('query', pattern, texts);
  return {
    async candidates(bytes) {
      const matched = new Set((await match(flatten(bytes.toString()).split('\n'))).map(({ index }) => index));
      const found: number[] = [];
      for (let [line, start] = [0, 0]; matched.size > 0 && start < bytes.length; line++) {
        const end = bytes.indexOf('\n', start) + 1 || bytes.length;
        if (matched.delete(line)) for (let at = start; at < end; at += REACH_BYTES / 2) found.push(at);
        start = end;
      }
      return found;
    },
    match,
  };
}

export const finderFor = (query: string, regex: boolean): Finder =>
  (regex ? regular : literal)(query.toWellFormed());
