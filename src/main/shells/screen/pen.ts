/** Turns xterm's packed attributes back into the sequences that select them. */
import type { Link, Pen } from './state';

export const DEFAULT_PEN: Pen = { fg: 0, bg: 0, underline: 0, link: undefined };

/** In characters. A snapshot repeats a link for every run of its cells, so a huge one is left out. */
const MAX_LINK_CHARS = 4096;

/** The low bits of all three words: a colour's mode, then its value. */
const COLOR = 0x3ffffff;
const NAMED = 1;
const INDEXED = 2;

const UNDERLINED = 0x10000000;
const PROTECTED = 0x20000000;

/** Each flag's bit and its SGR parameter. */
const FG_FLAGS = [
  [0x4000000, 7],
  [0x8000000, 1],
  [0x20000000, 5],
  [0x40000000, 8],
  [0x80000000, 9],
] as const;
const BG_FLAGS = [
  [0x4000000, 3],
  [0x8000000, 2],
  [0x40000000, 53],
] as const;

export function hasBackground(pen: Pen): boolean {
  return (pen.bg & COLOR) !== 0;
}

/** Whether erasing can give a cell this pen: it keeps only the background colour. */
export function isErasable(pen: Pen): boolean {
  return pen.fg === 0 && (pen.bg & ~COLOR) === 0;
}

/** The sequences that change one pen into another. */
export function switchPen(from: Pen, to: Pen): string {
  let out = '';
  if (from.fg !== to.fg || from.bg !== to.bg || from.underline !== to.underline) {
    out += `\x1b[0${graphicParams(to)}m`;
    // In xterm SGR 0 also ends protection.
    if (to.bg & PROTECTED) out += '\x1b[1"q';
  }
  return from.link === to.link ? out : out + selectLink(to.link);
}

function graphicParams({ fg, bg, underline }: Pen): string {
  let params = colorParams(fg, 30) + colorParams(bg, 40);
  if (fg > COLOR) for (const [bit, param] of FG_FLAGS) if (fg & bit) params += `;${param}`;
  if (bg > COLOR) for (const [bit, param] of BG_FLAGS) if (bg & bit) params += `;${param}`;
  if (fg & UNDERLINED) {
    const style = (underline >> 26) & 7;
    params += style > 1 ? `;4:${style}` : ';4';
  }
  // xterm stores the default underline colour (SGR 59) as all ones.
  return params + ((underline & COLOR) === COLOR ? ';59' : colorParams(underline, 50));
}

function colorParams(word: number, base: number): string {
  const mode = (word & COLOR) >> 24;
  const low = word & 0xff;
  if (mode === 0) return '';
  if (mode === NAMED) return `;${low < 8 ? base + low : base + 60 + (low - 8)}`;
  if (mode === INDEXED) return `;${base + 8};5;${low}`;
  return `;${base + 8};2;${(word >> 16) & 0xff};${(word >> 8) & 0xff};${low}`;
}

function selectLink(link: Link | undefined): string {
  const target = link ? `${link.id === undefined ? '' : `id=${link.id}`};${link.uri}` : ';';
  return `\x1b]8;${target.length > MAX_LINK_CHARS ? ';' : target}\x1b\\`;
}
