import type { Feature } from '../../workbench/workbench';
import { ConnectDialog } from './ConnectDialog';

export const agentSetup = {
  commands: {
    'agent.connect': (workbench) => workbench.set({ dialog: <ConnectDialog /> }),
  },
} satisfies Feature;
