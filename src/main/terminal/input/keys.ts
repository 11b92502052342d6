// Key names, as agents give them, turned into what a terminal would send.
import { RequestError } from '@shared/errors';
import { lookUp } from '@shared/look-up';

const ESC = '\x1b';

const PLAIN: Readonly<Record<string, string>> = {
  enter: '\r',
  return: '\r',
  tab: '\t',
  escape: ESC,
  esc: ESC,
  space: ' ',
  backspace: '\x7f',
};
/** The final letter of `CSI x`, or of `SS3 x` in application mode. */
const CURSOR: Readonly<Record<string, string>> = {
  up: 'A',
  down: 'B',
  right: 'C',
  left: 'D',
  home: 'H',
  end: 'F',
};
const FUNCTION: Readonly<Record<string, string>> = { f1: 'P', f2: 'Q', f3: 'R', f4: 'S' };
/** The number in `CSI n ~`. */
const TILDE: Readonly<Record<string, number>> = {
  insert: 2,
  delete: 3,
  pageup: 5,
  pagedown: 6,
  f5: 15,
  f6: 17,
  f7: 18,
  f8: 19,
  f9: 20,
  f10: 21,
  f11: 23,
  f12: 24,
};

function controlOf(character: string): string | undefined {
  if (character === ' ') return '\0';
  if (character === '\x7f') return '\b';
  return /^[@-_a-z]$/.test(character) ? String.fromCharCode(character.charCodeAt(0) & 0x1f) : undefined;
}

function encode(name: string, applicationCursor: boolean): string | undefined {
  const [, prefixes = '', base = ''] = /^((?:(?:ctrl|alt|shift)\+)*)(.+)$/isu.exec(name) ?? [];
  const [ctrl, alt, shift] = ['ctrl', 'alt', 'shift'].map((modifier) =>
    prefixes.toLowerCase().includes(modifier),
  );
  const modifiers = 1 + (shift ? 1 : 0) + (alt ? 2 : 0) + (ctrl ? 4 : 0);
  const key = base.toLowerCase().replace(/^page[_-]/, 'page');

  const final = lookUp(CURSOR, key) ?? lookUp(FUNCTION, key);
  if (final && modifiers > 1) return `${ESC}[1;${modifiers}${final}`;
  if (final) return `${ESC}${applicationCursor || key in FUNCTION ? 'O' : '['}${final}`;
  const number = lookUp(TILDE, key);
  if (number) return `${ESC}[${number}${modifiers > 1 ? `;${modifiers}` : ''}~`;
  if (key === 'tab' && shift) return `${ESC}[Z`;

  const character = lookUp(PLAIN, key) ?? (Array.from(base).length === 1 ? base : undefined);
  if (character === undefined) return undefined;
  const typed = ctrl ? controlOf(character) : shift ? character.toUpperCase() : character;
  return typed !== undefined && (alt || (shift && typed === '\r')) ? ESC + typed : typed;
}

export function encodeKey(name: string, applicationCursor: boolean): string {
  const bytes = encode(name, applicationCursor);
  if (bytes !== undefined) return bytes;
  throw new RequestError(
    400,
    `keys: "${name}" is not a key name; use ones like enter, escape, up, f5, ctrl+c or q.`,
  );
}
