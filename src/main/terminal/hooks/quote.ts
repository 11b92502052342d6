// Quoting, so that the shells which a script passes through do not interpret its text.
import { singleQuote } from '@system/paths';

/** A printf format for this text, with no quote, `!`, line break or doubled backslash in it. */
export function asFormat(text: string): string {
  const octal = (byte: number): string => `\\${byte.toString(8).padStart(3, '0')}`;
  return text.replaceAll(/[^ "#$&(-[\]-~]/gu, (odd) => [...Buffer.from(odd)].map(octal).join(''));
}

/**
 * A command line that runs a script in sh, whichever shell reads the line first. Bourne shells, fish and csh agree on
 * single quotes only while those hold nothing that `asFormat` takes out.
 */
export function throughAnyShell(script: string): string {
  return `exec sh -c 'eval "$(printf " $1")"' sh '${asFormat(script)}'`;
}

/** One word for a path on another machine, where a leading `~` is the home there. */
export function remotePath(path: string): string {
  return /^~(\/|$)/.test(path)
    ? `"$HOME"${singleQuote(path.slice(1))}`
    : singleQuote(path.replace(/^(?!\/)/, './'));
}

/** Without its comments and indentation, since a command line on Windows has at most 32,767 characters. */
export function compact(script: string): string {
  return script
    .replaceAll('\r\n', '\n')
    .replaceAll(/^ *#.*\n/gm, '')
    .replaceAll(/^ +/gm, '');
}
