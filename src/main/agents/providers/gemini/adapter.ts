// Gemini CLI as a conversation, over the Agent Client Protocol.
import { gemini as facts } from '@shared/providers/gemini';
import { acpAdapter } from '../acp/adapter';
import type { Adapter } from '../adapter';
import { dialect } from './dialect';

export const adapter: Adapter = {
  ...acpAdapter([dialect]),
  // It splits the option at commas, and will not start if a part is no folder.
  launch: ({ attachments }) => ({
    args: ['--acp', ...(attachments.includes(',') ? [] : [`--include-directories=${attachments}`])],
  }),
  listsFolders: true,
  modes: facts.modes,
};
