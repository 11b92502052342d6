// OpenCode's text interface. It chooses a conversation's id itself, and does not show it.
import type { TextInterface } from '../text-interface';
import { ASKING_AGENT, WITH_ASKING_AGENT, withConfig } from './config';

const saying = (prompt: string | undefined): string[] => (prompt ? [`--prompt=${prompt}`] : []);

export const textInterface: TextInterface = {
  // Its servers inherit the whole environment.
  connect({ mcp: { command, args }, env }, { model, mode }) {
    const asks = mode === 'default';
    const mcp = { tandem: { type: 'local', command: [command, ...args], enabled: true } };
    return {
      args: [
        ...(model ? [`--model=${model}`] : []),
        ...(mode ? [`--agent=${asks ? ASKING_AGENT : mode}`] : []),
      ],
      env: withConfig(env, { mcp, ...(asks && WITH_ASKING_AGENT) }),
    };
  },

  begin: (prompt) => ({ id: null, args: saying(prompt) }),

  resume: (id, prompt) => [`--session=${id}`, ...saying(prompt)],

  emptyBox: /^ *┃ {2}\0(Ask anything.*| {20,}.*)?\n *┃( {20,}.*)?$/,
};
