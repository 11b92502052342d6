// The settings, as xterm's options.
import { useMemo } from 'react';
import { currentTheme } from '../ui/theme';
import { useUi } from '../workbench';
import type { ViewOptions } from './terminal-view';
import { xtermTheme } from './xterm';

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
