/** How terminals look, as far as a program can ask about it. Colours are `#rrggbb`. */
export interface Appearance {
  foreground: string;
  background: string;
  cursor: string;
  /** The 16 named colours: eight normal, then eight bright. */
  ansi: readonly string[];
  /** One cell, in pixels. */
  cell: { width: number; height: number };
}
