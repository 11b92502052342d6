import { type Theme, THEMES } from '@shared/themes';
import type { UiState } from '../workbench';

export function currentTheme({ systemDark }: UiState): Theme {
  return THEMES[systemDark ? 'tandem-dark' : 'tandem-light'];
}

/** Gives the page's chrome a terminal theme's colours. */
export function applyTheme({ scheme, background, foreground }: Theme): void {
  const root = document.documentElement;
  root.dataset.scheme = scheme;
  root.style.setProperty('--bg', background);
  root.style.setProperty('--fg', foreground);
}
