// OpenCode's text interface. It chooses a conversation's id itself, and does not show it.
import type { TextInterface } from '../text-interface';
import { ASKING_AGENT, askingAgents, withConfig } from './config';

const saying = (prompt: string | undefined): string[] => (prompt ? [`--prompt=${prompt}`] : []);

export const textInterface: TextInterface = {
  // Its servers inherit the whole environment.
  connect({ mcp: { command, args }, env }, { model, mode, cwd }) {
    const asks = mode === 'default';
    const mcp = { tandem: { type: 'local', command: [command, ...args], enabled: true } };
    return {
      args: [
        ...(model ? [`--model=${model}`] : []),
        ...(mode ? [`--agent=${asks ? ASKING_AGENT : mode}`] : []),
      ],
      env: withConfig(env, { mcp, ...((asks || mode === 'plan') && askingAgents(env, cwd)) }),
    };
  },

  begin: (prompt) => ({ id: null, args: saying(prompt) }),

  resume: (id, prompt) => [`--session=${id}`, ...saying(prompt)],

  openingOptions: ['-s', '--session', '-c', '--continue', '--fork', '--prompt'],

  emptyBox: /^ *┃ {2}\0(Ask anything.*| {20,}.*)?\n *┃( {20,}.*)?$/,
};
