// The settings, as xterm's options.
import { useMemo } from 'react';
import { type Theme, THEMES } from '@shared/themes';
import { type UiState, useUi } from '../workbench';
import type { ViewOptions } from './terminal-view';
import { xtermTheme } from './xterm';

export function currentTheme({ systemDark }: UiState): Theme {
  return THEMES[systemDark ? 'tandem-dark' : 'tandem-light'];
}

export function useViewOptions(): ViewOptions {
  const settings = useUi((state) => state.app.settings.values);
  const theme = useUi(currentTheme);
  return useMemo(
    () => ({
      theme: xtermTheme(theme),
      fontSize: 13,
      scrollback: settings['terminal.scrollback'],
      scrollbar: { width: 10 },
    }),
    [settings, theme],
  );
}
