// Terminal colour schemes.
import type { Appearance } from './terminal/appearance';

export interface Theme extends Omit<Appearance, 'cell'> {
  label: string;
  scheme: 'dark' | 'light';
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
  'catppuccin-mocha': {
    label: 'Catppuccin Mocha',
    scheme: 'dark',
    foreground: '#cdd6f4',
    background: '#1e1e2e',
    cursor: '#f5e0dc',
    ansi: colours(
      '45475a f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 bac2de 585b70 f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 a6adc8',
    ),
  },
  'catppuccin-latte': {
    label: 'Catppuccin Latte',
    scheme: 'light',
    foreground: '#4c4f69',
    background: '#eff1f5',
    cursor: '#dc8a78',
    ansi: colours(
      '5c5f77 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 acb0be 6c6f85 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 bcc0cc',
    ),
  },
  'gruvbox-dark': {
    label: 'Gruvbox Dark',
    scheme: 'dark',
    foreground: '#ebdbb2',
    background: '#282828',
    cursor: '#ebdbb2',
    ansi: colours(
      '282828 cc241d 98971a d79921 458588 b16286 689d6a a89984 928374 fb4934 b8bb26 fabd2f 83a598 d3869b 8ec07c ebdbb2',
    ),
  },
  'gruvbox-light': {
    label: 'Gruvbox Light',
    scheme: 'light',
    foreground: '#3c3836',
    background: '#fbf1c7',
    cursor: '#3c3836',
    ansi: colours(
      'fbf1c7 cc241d 98971a d79921 458588 b16286 689d6a 7c6f64 928374 9d0006 79740e b57614 076678 8f3f71 427b58 3c3836',
    ),
  },
  nord: {
    label: 'Nord',
    scheme: 'dark',
    foreground: '#d8dee9',
    background: '#2e3440',
    cursor: '#d8dee9',
    ansi: colours(
      '3b4252 bf616a a3be8c ebcb8b 81a1c1 b48ead 88c0d0 e5e9f0 4c566a bf616a a3be8c ebcb8b 81a1c1 b48ead 8fbcbb eceff4',
    ),
  },
  'solarized-light': {
    label: 'Solarized Light',
    scheme: 'light',
    foreground: '#586e75',
    background: '#fdf6e3',
    cursor: '#586e75',
    ansi: colours(
      '073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5 002b36 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3',
    ),
  },
} as const satisfies Record<string, Theme>;

export type ThemeId = keyof typeof THEMES;

export function themeIds(scheme: Theme['scheme']): ThemeId[] {
  return (Object.keys(THEMES) as ThemeId[]).filter((id) => THEMES[id].scheme === scheme);
}

/** What screens report until a view says otherwise. */
export const DEFAULT_APPEARANCE: Appearance = { ...THEMES['tandem-dark'], cell: { width: 8, height: 17 } };
