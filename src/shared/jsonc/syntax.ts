// Parses JSON with comments and trailing commas, and puts its first syntax error in words.
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { quote } from '../wording';

export interface Parsed {
  /** Absent for a file with only space and comments. After an error, it is as much as could be made out. */
  root: Node | undefined;
  fault: { line: number; message: string } | undefined;
}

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

export function parseJsonc(text: string): Parsed {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const faultAt = (offset: number, why: string): Parsed => ({
    root,
    fault: { line: lineAt(text, Math.min(offset, text.trimEnd().length)), message: `Syntax error: ${why}.` },
  });
  const [first] = errors;
  if (first) return faultAt(first.offset, complaint(text, first));
  if (root && root.type !== 'object') return faultAt(root.offset, 'the settings belong inside { }');
  return { root, fault: undefined };
}
