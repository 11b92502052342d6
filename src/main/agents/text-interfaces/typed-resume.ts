// The command that takes up a typed agent's conversation. It keeps the program and options that the person typed, since
// those may be what restricts the agent, and leaves out what would begin another conversation or say something again.
import type { TextInterface } from '../providers/text-interface';

/** A word as it was typed, with its quotes, or what parts two commands. */
const TOKEN = /[;&|\n]+|(?:\$\([^)]*\)|[^\s"'\\;&|]|\\.|"(?:\\.|[^"\\])*"|'[^']*')+/gs;

const unquoted = (word: string): string => word.replaceAll(/"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs, '$1$2$3');

/** `isProgram` picks the agent's own word. `said` has what the person has said in the conversation. */
export function resumeLine(
  typed: string,
  isProgram: (word: string) => boolean,
  cli: TextInterface,
  id: string,
  said: readonly string[],
): string | undefined {
  const tokens: string[] = typed.match(TOKEN) ?? [];
  const parts = (token: string): boolean => /^[;&|\n]/.test(token);
  const at = tokens.findLastIndex((token, index) => isProgram(token) && !tokens[index - 1]?.startsWith('--'));
  if (at < 0) return undefined;
  const kept = tokens.slice(tokens.slice(0, at).findLastIndex(parts) + 1, at + 1);
  let last: 'option' | 'opening' | undefined;
  for (const word of tokens.slice(at + 1)) {
    if (word === '--' || parts(word)) break;
    const opens = cli.openingOptions.includes(word.replace(/=.*/s, ''));
    const isOption = /^-\S*($|=)/.test(word);
    // After an option with no value of its own, only the conversation can tell a message from a value.
    const isValue = last === 'option' && !said.includes(unquoted(word).trim()) && !/^"?\$\(/.test(word);
    if (!opens && (isOption || isValue)) kept.push(word);
    if (opens) last = 'opening';
    else if (isOption) last = word.includes('=') ? undefined : 'option';
    else if (!isValue) last = undefined;
  }
  return [...kept, ...cli.resume(id)].join(' ');
}
