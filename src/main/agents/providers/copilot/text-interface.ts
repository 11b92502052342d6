// Copilot CLI's text interface.
import { randomUUID } from 'node:crypto';
import type { TextInterface } from '../text-interface';
import { argumentsFor, KEEP_GUARDS } from './arguments';

const saying = (prompt: string | undefined): string[] => (prompt ? [`--interactive=${prompt}`] : []);

export const textInterface: TextInterface = {
  connect: ({ mcp }, { model, mode }) => ({
    args: [
      ...argumentsFor(mcp, model),
      ...(mode ? [`--mode=${mode === 'default' ? 'interactive' : mode}`] : []),
    ],
    env: KEEP_GUARDS,
  }),

  begin(prompt) {
    const id = randomUUID();
    return { id, args: [`--session-id=${id}`, ...saying(prompt)] };
  },

  resume: (id, prompt) => [`--resume=${id}`, ...saying(prompt)],

  openingOptions: ['-r', '--resume', '--continue', '--session-id', '-i', '--interactive'],

  // It draws the second kind of box in a terminal that tells it its colours.
  emptyBox: /^(❯\s\0\n─|┃\s\0\n╹)/,
};
