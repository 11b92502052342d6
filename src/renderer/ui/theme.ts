import type { Theme } from '@shared/themes';

/** Gives the page's chrome a terminal theme's colours. */
export function applyTheme({ scheme, background, foreground }: Theme): void {
  const root = document.documentElement;
  root.dataset.scheme = scheme;
  root.style.setProperty('--bg', background);
  root.style.setProperty('--fg', foreground);
}
