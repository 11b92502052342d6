// The settings that are the window's own. They come from this machine, whichever machine's panes it shows.
import { pickBy } from 'es-toolkit';
import type { SettingsState } from './schema';

export const isWindowSetting = (key: string): boolean =>
  /^((theme|font|keyboard|keys|notifications)\.|terminal\.(screenReader|optionIsMeta)$)/.test(key);

export function withWindowSettings(there: SettingsState, here: SettingsState): SettingsState {
  return {
    ...there,
    values: { ...there.values, ...pickBy(here.values, (_value, key) => isWindowSetting(key)) },
    keys: here.keys,
    written: [
      ...there.written.filter((key) => !isWindowSetting(key)),
      ...here.written.filter(isWindowSetting),
    ],
  };
}
