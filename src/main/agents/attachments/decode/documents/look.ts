// Formatting that changes what text means, such as the raised 3 of 10³, and how a text version spells it.
import type { Output } from './output.ts';
import { inSymbolFont } from './symbols.ts';

export interface Look {
  shift?: 'super' | 'sub' | 'none';
  struck?: boolean;
  hidden?: boolean;
  font?: string;
}

const PLAIN = '0123456789+-−=()';
const SHIFTED = { super: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾', sub: '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎' };
/** They mean the same at any height. */
const MARKS = /^[®™©*†‡°′″]+$/;

export const shiftOf = (offset: number): Look['shift'] =>
  offset > 0 ? 'super' : offset < 0 ? 'sub' : 'none';

/** As Word and Excel name them. */
export const shiftNamed = (name: string | undefined): Look['shift'] =>
  name === 'superscript' ? 'super' : name === 'subscript' ? 'sub' : 'none';

/** In Unicode's own small figures where it has them, and else as LaTeX writes it. */
function shifted(text: string, shift: 'super' | 'sub'): string {
  if (MARKS.test(text)) return text;
  const small = Array.from(text, (character) => SHIFTED[shift][PLAIN.indexOf(character)]);
  return small.includes(undefined) ? `${shift === 'super' ? '^' : '_'}{${text}}` : small.join('');
}

export function styled(text: string, { shift, struck, hidden, font }: Look, output: Output): string {
  const core = text.trim();
  if (!core) return text;
  let shown = inSymbolFont(core, font, output);
  if (shift === 'super' || shift === 'sub') shown = shifted(shown, shift);
  if (struck) shown = `[struck out: ${shown}]`;
  if (hidden) shown = `[hidden: ${shown}]`;
  return text.replace(core, () => shown);
}
