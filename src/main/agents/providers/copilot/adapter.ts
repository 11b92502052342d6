// Copilot CLI as a conversation, over the Agent Client Protocol.
import { copilot as facts } from '@shared/providers/copilot';
import { acpAdapter } from '../acp/adapter';
import type { Adapter } from '../adapter';
import { argumentsFor, KEEP_GUARDS } from './arguments';
import { dialect } from './dialect';

export const adapter: Adapter = {
  ...acpAdapter([dialect]),
  // Through the protocol it takes only servers that have a URL.
  launch: ({ mcp, model }) => ({
    args: ['--acp', ...argumentsFor(mcp, model)],
    env: { ...mcp.env, ...KEEP_GUARDS },
  }),
  modes: facts.modes,
};
