import type { SETTINGS_COMMANDS } from '@shared/commands/settings';
import type { Action } from '../workbench';

export const settingsActions: Record<keyof typeof SETTINGS_COMMANDS, Action> = {};
