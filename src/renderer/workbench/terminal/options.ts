// The settings, as xterm's options.
import { useMemo } from 'react';
import type { ViewOptions } from '../../terminal/terminal-view';
import { BUNDLED_FONT, themeOptions } from '../../terminal/xterm';
import { useZoomedSize } from '../../terminal/zoom';
import { currentTheme } from '../current';
import { useUi } from '../workbench';

/** Quoted, since one name that is not valid CSS would void the whole list. */
function fontStack(setting: string): string {
  const names = setting.split(',').map((name) => name.replace(/["'\\\n]/g, '').trim());
  const quoted = names.filter(Boolean).map((name) => (/^(ui-)?monospace$/.test(name) ? name : `"${name}"`));
  return [...quoted, BUNDLED_FONT].join(', ');
}

export function useViewOptions(): ViewOptions {
  const settings = useUi((state) => state.app.settings.values);
  const theme = useUi(currentTheme);
  const fontSize = useZoomedSize(settings['font.size']);
  return useMemo(
    () => ({
      ...themeOptions(theme),
      fontFamily: fontStack(settings['font.family']),
      fontSize,
      scrollback: settings['terminal.scrollback'],
      screenReaderMode: settings['terminal.screenReader'],
      macOptionIsMeta: settings['terminal.optionIsMeta'],
      macOptionClickForcesSelection: true,
      scrollbar: { width: 10 },
    }),
    [settings, theme, fontSize],
  );
}
