// OpenCode as a conversation, over the Agent Client Protocol.
import { opencode as facts } from '@shared/providers/opencode';
import { acpAdapter } from '../acp/adapter';
import type { Adapter } from '../adapter';
import { ASKING_AGENT, askingAgents, withConfig } from './config';
import { dialect } from './dialect';

export const adapter: Adapter = {
  ...acpAdapter([dialect]),
  launch: ({ cwd }, env) => ({
    args: ['acp'],
    env: withConfig(env, { ...askingAgents(env, cwd), default_agent: ASKING_AGENT }),
  }),
  modes: facts.modes,
};
