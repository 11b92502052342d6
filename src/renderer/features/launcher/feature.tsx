import type { LAUNCHER_COMMANDS } from '@shared/commands/agents';
import type { Action } from '../../workbench/workbench';
import { Launcher } from './Launcher';

export const launcherActions: Record<keyof typeof LAUNCHER_COMMANDS, Action> = {
  'agent.new': (workbench, pane) => workbench.set({ dialog: <Launcher from={pane} /> }),
};
