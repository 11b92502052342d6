/** A screen's colours: the appearance, under whatever programs have changed. Headless xterm keeps none. */
import type { Appearance } from '@shared/terminal/appearance';

type Rgb = readonly [number, number, number];

/** After the 256 indexed colours, in the order of OSC 10, 11 and 12. */
const FOREGROUND = 256;
const BACKGROUND = 257;
const CURSOR = 258;

const CUBE_START = 16;
const GREYS_START = 232;

export class Palette {
  private readonly changed = new Map<number, Rgb>();

  constructor(private readonly appearance: () => Appearance) {}

  set(index: number, color: Rgb): void {
    this.changed.set(index, color);
  }

  /** Without an index, restores the indexed colours. */
  restore(index: number | undefined): void {
    for (const key of this.changed.keys()) {
      if (index === undefined ? key < FOREGROUND : key === index) this.changed.delete(key);
    }
  }

  /** The answer to a query for a colour. The same sequence sets it. */
  report(index: number): string {
    const target = index < FOREGROUND ? `4;${index}` : 10 + index - FOREGROUND;
    const channels = this.color(index).map((value) => value.toString(16).padStart(2, '0').repeat(2));
    return `\x1b]${target};rgb:${channels.join('/')}\x1b\\`;
  }

  /** The answer to `CSI ? 996 n`: 1 for dark, 2 for light. */
  reportScheme(): string {
    return `\x1b[?997;${brightness(this.color(BACKGROUND)) < brightness(this.color(FOREGROUND)) ? 1 : 2}n`;
  }

  /** The sequences that make the same changes in another terminal. */
  changes(): string {
    return Array.from(this.changed.keys(), (index) => this.report(index)).join('');
  }

  private color(index: number): Rgb {
    return this.changed.get(index) ?? defaultColor(this.appearance(), index);
  }
}

function defaultColor(appearance: Appearance, index: number): Rgb {
  if (index === FOREGROUND) return parseHex(appearance.foreground);
  if (index === BACKGROUND) return parseHex(appearance.background);
  if (index === CURSOR) return parseHex(appearance.cursor);
  if (index < CUBE_START) return parseHex(appearance.ansi[index] ?? appearance.foreground);
  if (index >= GREYS_START) {
    const grey = 8 + (index - GREYS_START) * 10;
    return [grey, grey, grey];
  }
  const level = (place: number): number => {
    const step = Math.floor((index - CUBE_START) / place) % 6;
    return step === 0 ? 0 : 55 + step * 40;
  };
  return [level(36), level(6), level(1)];
}

function parseHex(color: string): Rgb {
  const value = Number.parseInt(color.slice(1, 7), 16);
  return [(value >> 16) & 0xff, (value >> 8) & 0xff, value & 0xff];
}

function brightness([red, green, blue]: Rgb): number {
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
