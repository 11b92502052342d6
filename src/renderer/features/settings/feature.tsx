// What each of the settings' commands does.
import type { SETTINGS_COMMANDS } from '@shared/commands/settings';
import { openSettingsFile } from '../../workbench/settings/open-file';
import { SettingsDialog } from '../../workbench/settings/SettingsDialog';
import type { Action } from '../../workbench/workbench';

export const settingsActions: Record<keyof typeof SETTINGS_COMMANDS, Action> = {
  'settings.open': (workbench) => workbench.set({ dialog: <SettingsDialog first="appearance" /> }),
  'settings.openFile': (workbench) => openSettingsFile(workbench),
  'extensions.open': (workbench) =>
    workbench.set({ dialog: <SettingsDialog key="extensions" first="extensions" /> }),
  'shortcuts.open': (workbench) => workbench.set({ dialog: <SettingsDialog key="keys" first="keys" /> }),
};
