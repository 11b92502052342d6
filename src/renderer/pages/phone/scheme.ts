// The phone page is dark or light as the phone is.
import { create } from 'zustand';
import { type Theme, THEMES } from '@shared/themes';

const dark = matchMedia('(prefers-color-scheme: dark)');
const themeOf = ({ matches }: { matches: boolean }): Theme =>
  THEMES[matches ? 'tandem-dark' : 'tandem-light'];

/** Kept from event to event: Chrome sends none for a change that has already been read from `matches`. */
export const useTheme = create<Theme>(() => themeOf(dark));
dark.addEventListener('change', (event) => useTheme.setState(themeOf(event), true));
