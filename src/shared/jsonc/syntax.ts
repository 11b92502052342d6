// Parses JSON with comments and trailing commas, and puts its first syntax error in words.
import { type Node, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { quote } from '../wording';

export interface Parsed {
  /** Absent for a file with only space and comments. After an error, it is as much as could be made out. */
  root: Node | undefined;
  fault: { line: number; message: string } | undefined;
}

/** A layout of the most panes is not this deep. Parsing is recursive, and a far deeper file would exhaust the stack. */
const MAX_DEPTH = 120;

const COMPLAINTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: 'a key in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing after the key',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the end of the settings, which belong inside one { }',
  UnexpectedEndOfComment: 'a comment is not closed with */',
  UnexpectedEndOfString: 'a closing double quote is missing',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled, as in "C:\\\\Tools"',
  InvalidUnicode: 'a backslash in a string must be doubled, as in "C:\\\\users"',
  InvalidCharacter: 'a string holds a tab or another control character',
};

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

function complaint(text: string, { error, offset, length }: ParseError): string {
  const found = text.slice(offset, offset + length);
  const known = COMPLAINTS[printParseErrorCode(error)];
  if (known) return known;
  if (found.startsWith('#')) return 'comments start with //, not #';
  if (/^\s/.test(found))
    return 'there is a special space, such as a no-break one, where a plain space belongs';
  return `${quote(found)} is not a number, true, false, null, or a string in straight double quotes`;
}

function tooDeepAt(text: string): number | undefined {
  let [depth, found]: [number, number | undefined] = [0, undefined];
  const begin = (offset: number): void => {
    if (++depth <= MAX_DEPTH) return;
    found = offset;
    // The visitor has no other way to stop.
    throw new RangeError();
  };
  const end = (): number => depth--;
  try {
    visit(text, { onObjectBegin: begin, onArrayBegin: begin, onObjectEnd: end, onArrayEnd: end });
  } catch (error) {
    if (found === undefined) throw error;
  }
  return found;
}

export function parseJsonc(text: string): Parsed {
  const deep = tooDeepAt(text);
  const errors: ParseError[] = [];
  const root = parseTree(text.slice(0, deep), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const faultAt = (offset: number, why: string): Parsed => ({
    root,
    fault: { line: lineAt(text, Math.min(offset, text.trimEnd().length)), message: `Syntax error: ${why}.` },
  });
  const [first] = errors;
  if (deep !== undefined && (!first || first.offset >= deep))
    return faultAt(deep, 'this is nested too deeply');
  if (first) return faultAt(first.offset, complaint(text, first));
  if (root && root.type !== 'object') return faultAt(root.offset, 'the settings belong inside { }');
  return { root, fault: undefined };
}
