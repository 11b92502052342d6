import type { CONNECT_COMMANDS } from '@shared/commands/agents';
import type { Action } from '../workbench';

export const connectActions: Record<keyof typeof CONNECT_COMMANDS, Action> = {
  'agent.connect': () => undefined,
};
