// Codex as a conversation, over its app-server's protocol.
import { codex as facts } from '@shared/providers/codex';
import type { Adapter } from '../adapter';
import { Session } from './session';

export const adapter: Adapter = {
  launch: ({ mcp }) => ({ args: ['app-server'], env: mcp.env }),
  modes: facts.modes,
  connect: (setup, write, events) => new Session(setup, write, events),
};
