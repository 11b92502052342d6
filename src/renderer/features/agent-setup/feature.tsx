import type { CONNECT_COMMANDS } from '@shared/commands/agents';
import type { Action } from '../../workbench/workbench';
import { ConnectDialog } from './ConnectDialog';

export const connectActions: Record<keyof typeof CONNECT_COMMANDS, Action> = {
  'agent.connect': (workbench) => workbench.set({ dialog: <ConnectDialog /> }),
};
