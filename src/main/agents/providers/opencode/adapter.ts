// OpenCode as a conversation, over the Agent Client Protocol.
import { opencode as facts } from '@shared/providers/opencode';
import { acpAdapter } from '../acp/adapter';
import type { Adapter } from '../adapter';
import { WITH_ASKING_AGENT, withConfig } from './config';
import { dialect } from './dialect';

export const adapter: Adapter = {
  ...acpAdapter([dialect]),
  launch: (_setup, env) => ({ args: ['acp'], env: withConfig(env, WITH_ASKING_AGENT) }),
  modes: facts.modes,
};
