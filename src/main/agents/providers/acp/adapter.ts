// The adapters for agents that speak the Agent Client Protocol: any in the settings, and Gemini CLI as a preset.
import type { Adapter } from '../../conversation/provider';
import { Session } from './session';

export const acpAdapter: Adapter = {
  launch: () => ({ args: [] }),
  modes: [],
  connect: (setup, write, events) => new Session(setup, write, events),
};

export const geminiAdapter: Adapter = {
  ...acpAdapter,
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
