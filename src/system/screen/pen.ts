/** Turns xterm's packed attributes back into the sequences that select them. */
import type { Link } from '@shared/terminal/hooks';
import type { Pen } from './state';

export const DEFAULT_PEN: Pen = { fg: 0, bg: 0, underline: 0, link: undefined };

/** In characters. A snapshot repeats a link for every run of its cells, so a huge one is left out. */
const MAX_LINK_CHARS = 4096;

/** The low bits of all three words: a colour's mode, then its value. */
const COLOR_BITS = 26;
const COLOR = (1 << COLOR_BITS) - 1;
const NAMED = 1;
const INDEXED = 2;

/** In `fg`. */
const UNDERLINED = 0x10000000;
/** In `bg`: there is an underline or a link. */
export const HAS_EXTENDED = 0x10000000;
/** In `bg`. */
const PROTECTED = 0x20000000;

/** Above the colour, each word has six flags. These are their SGR parameters, from the lowest bit. */
const FG_FLAGS = flagParams([7, 1, undefined, 5, 8, 9]);
const BG_FLAGS = flagParams([3, 2, undefined, undefined, 53, undefined]);

/** Lists the parameters for every combination of flags, which is quicker than testing them run by run. */
function flagParams(byBit: (number | undefined)[]): string[] {
  return Array.from({ length: 1 << byBit.length }, (_, flags) =>
    byBit.map((param, bit) => (param && flags & (1 << bit) ? `;${param}` : '')).join(''),
  );
}

/** A saved cursor notes that there was an underline or a link, but not which, so any will do. */
export function savedPen(fg: number, bg: number): Pen {
  const linked = bg & HAS_EXTENDED && !(fg & UNDERLINED);
  return { fg, bg, underline: 0, link: linked ? ';about:blank' : undefined };
}

/** For a terminal in which nothing would end the protection again. */
export const unprotected = (pen: Pen): Pen => ({ ...pen, bg: (pen.bg & ~PROTECTED) >>> 0 });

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
  params += `${FG_FLAGS[fg >>> COLOR_BITS]}${BG_FLAGS[bg >>> COLOR_BITS]}`;
  if (fg & UNDERLINED) {
    const style = (underline >> COLOR_BITS) & 7;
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
  return `\x1b]8;${link && link.length <= MAX_LINK_CHARS ? link : ';'}\x1b\\`;
}
