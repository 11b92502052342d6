// The chrome's typeface, and the colours that it takes from a terminal theme.
import '@fontsource-variable/inter/wght.css';
import type { Theme } from '@shared/themes';

type Rgb = readonly number[];

/** WCAG's 4.5:1 for small text, with a margin for tinted backgrounds. */
const LEGIBLE = 4.8;
/** WCAG's enhanced level, which also keeps plain text apart from muted text in a soft theme. */
const STRONG = 7;
const BLACK: Rgb = [0, 0, 0];
const WHITE: Rgb = [255, 255, 255];
/** Each token's place among a theme's ANSI colours. */
const ANSI_TOKENS = { '--failed': 1, '--done': 2, '--needs-you': 3, '--accent': 4, '--working': 6 };

export const rgb = (text: string): Rgb => [1, 3, 5].map((at) => Number.parseInt(text.slice(at, at + 2), 16));

export const hex = (colour: Rgb): string => `#${colour.map((n) => n.toString(16).padStart(2, '0')).join('')}`;

export function mix(from: Rgb, to: Rgb, part: number): Rgb {
  return from.map((channel, index) => Math.round(channel + ((to[index] ?? 0) - channel) * part));
}

function luminance(colour: Rgb): number {
  const [red = 0, green = 0, blue = 0] = colour
    .map((channel) => channel / 255)
    .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(one: Rgb, other: Rgb): number {
  const levels = [luminance(one) + 0.05, luminance(other) + 0.05];
  return Math.max(...levels) / Math.min(...levels);
}

/** The background of the title bar and the sidebar. */
export const chromeOf = ({ scheme, background }: Theme): string =>
  hex(mix(rgb(background), BLACK, scheme === 'dark' ? 0.22 : 0.04));

/** Gives the page's chrome a terminal theme's colours, each lightened or darkened just enough to be read as text. */
export function applyTheme(theme: Theme): void {
  const { scheme, background, foreground, ansi } = theme;
  const [bg, fg] = [rgb(background), rgb(foreground)];
  // The surface in tokens.css that is closest to the text: --selected, over --raised or --chrome.
  const surface = mix(mix(bg, scheme === 'dark' ? fg : BLACK, 0.04), fg, 0.11);
  const legible = (colour: Rgb, ratio: number): string => {
    const steps = Array.from({ length: 51 }, (_, step) =>
      mix(colour, scheme === 'dark' ? WHITE : BLACK, step / 50),
    );
    return `rgb(${(steps.find((step) => contrast(step, surface) >= ratio) ?? fg).join(' ')})`;
  };
  const { dataset, style } = document.documentElement;
  dataset.scheme = scheme;
  style.setProperty('--bg', background);
  style.setProperty('--fg', foreground);
  style.setProperty('--chrome', chromeOf(theme));
  style.setProperty('--text', legible(fg, STRONG));
  style.setProperty('--muted', legible(mix(fg, bg, 0.28), LEGIBLE));
  for (const [token, index] of Object.entries(ANSI_TOKENS)) {
    style.setProperty(token, legible(rgb(ansi[index] ?? foreground), LEGIBLE));
  }
}
