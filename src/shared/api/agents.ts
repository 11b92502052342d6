// The agent CLIs on this machine.
import { z } from 'zod';
import { type Declaration, Nothing } from './declare';

const Provider = z.object({
  id: z.string(),
  name: z.string(),
  found: z.boolean().describe('Its program is on the login PATH'),
  install: z.string().optional().describe('The command that installs it'),
  text_interface: z.boolean().describe('A terminal pane can start it'),
  conversation: z.boolean().describe('An agent pane can'),
});
export type ProviderSummary = z.infer<typeof Provider>;

export const agentOperations = {
  'providers.list': {
    route: 'GET /api/v1/providers',
    summary: 'List the agent CLIs that a pane can start',
    input: Nothing,
    output: z.object({ providers: z.array(Provider) }),
  },
} as const satisfies Record<string, Declaration>;
