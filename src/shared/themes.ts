// Terminal colour schemes.
import type { Appearance } from './terminal/appearance';

export interface Theme {
  label: string;
  scheme: 'dark' | 'light';
  foreground: string;
  background: string;
  cursor: string;
  /** Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms. */
  ansi: readonly string[];
}

const colours = (list: string): string[] => list.split(' ').map((hex) => `#${hex}`);

export const THEMES = {
  'tandem-dark': {
    label: 'Tandem Dark',
    scheme: 'dark',
    foreground: '#d7dae0',
    background: '#15171c',
    cursor: '#8ab4ff',
    ansi: colours(
      '2a2e37 f07c82 8fcf8a e6c07b 7aa9f7 c79bf0 6cc8d4 c3c8d1 7d8594 ff9a9f abe3a6 f5d699 9dc1ff dab8ff 92dfe9 f4f6fa',
    ),
  },
  'tandem-light': {
    label: 'Tandem Light',
    scheme: 'light',
    foreground: '#24282f',
    background: '#fdfdfc',
    cursor: '#2a5fd0',
    ansi: colours(
      '24282f c02a37 22772f 8a6100 2a5fd0 8a3fc0 10727f c9cdd4 646b78 d6404d 2c8a3a a07200 3b72e6 9d54d6 178594 ffffff',
    ),
  },
} as const satisfies Record<string, Theme>;

/** What screens report until a view says otherwise. */
export const DEFAULT_APPEARANCE: Appearance = { ...THEMES['tandem-dark'], cell: { width: 8, height: 17 } };
