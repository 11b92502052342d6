import type { Command } from './command';

export const SETTINGS_COMMANDS = {} as const satisfies Record<string, Command>;
