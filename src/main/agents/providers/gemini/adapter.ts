// Gemini CLI as a conversation, over the Agent Client Protocol.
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
  modes: [
    { id: 'default', name: 'Default', description: 'Asks before edits and commands' },
    { id: 'autoEdit', name: 'Auto Edit', description: 'Edits without asking' },
    { id: 'yolo', name: 'YOLO', description: 'Never asks' },
  ],
};
