// Fonts that draw something else than the letter that is stored: in Symbol, the "m" of "5 mg" is a μ.
import type { Output } from './output.ts';

/** Each key is the code of the first of a run of characters. */
const FONTS: Record<string, Record<number, string>> = {
  symbol: {
    0x20: ' !∀#∃%&∋()∗+,−./0123456789:;<=>?',
    0x40: '≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_',
    0x61: 'αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼',
    0xa0: '€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…',
    0xc0: 'ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓',
    0xe0: '◊⟨®©™∑',
    0xf1: '⟩∫',
  },
  wingdings: {
    0x4a: '☺😐☹',
    0x6c: '●',
    0x6e: '■☐',
    0x71: '☐',
    0x78: '☒',
    0xa7: '▪☐',
    0xdf: '←→↑↓',
    0xe7: '←→',
    0xfb: '✗✓☒☑',
  },
  'wingdings 2': { 0x4f: '✗✓☒☑☒☒', 0xa3: '☐' },
  'wingdings 3': {},
  webdings: {},
};
const GLYPHS = new Map(
  Object.entries(FONTS).map(([font, runs]) => {
    const codes = Object.entries(runs).flatMap(([first, run]) =>
      Array.from(run, (glyph, index) => [Number(first) + index, glyph] as const),
    );
    return [font, new Map(codes)];
  }),
);

/** Office also stores these fonts' characters at U+F000 and up. Any other font's text is returned as it is. */
export function inSymbolFont(text: string, font: string | undefined, output: Output): string {
  const glyphs = GLYPHS.get(font?.toLowerCase() ?? '');
  if (!glyphs) return text;
  return text.replaceAll(
    /[!-\xff\uf021-\uf0ff]/g,
    (character) => glyphs.get(character.charCodeAt(0) & 0xff) ?? output.leaveOut('symbol'),
  );
}
