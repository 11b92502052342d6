import type { LAUNCHER_COMMANDS } from '@shared/commands/agents';
import type { Action } from '../workbench';

export const launcherActions: Record<keyof typeof LAUNCHER_COMMANDS, Action> = {
  'agent.new': () => undefined,
};
