import type { Command } from './command';

export const TERMINAL_COMMANDS = {} as const satisfies Record<string, Command>;
