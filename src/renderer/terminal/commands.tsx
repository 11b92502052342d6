import type { TERMINAL_COMMANDS } from '@shared/commands/terminal';
import type { Action } from '../workbench';

export const terminalActions: Record<keyof typeof TERMINAL_COMMANDS, Action> = {};
