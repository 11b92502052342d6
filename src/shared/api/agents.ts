// The agent CLIs on this machine, and the conversations that have been held with them.
import { z } from 'zod';
import { PaneId } from '../ids';
import { LaunchOptions } from '../launch';
import { SystemText } from '../system-text';
import { Choice } from '../transcript';
import { Count, type Declaration, Nothing } from './declare';
import { QUERY_CHARS } from './history';
import { PaneView } from './panes';

const Provider = z.object({
  id: z.string(),
  name: z.string(),
  found: z.boolean().describe('Its program is on the login PATH'),
  install: z.string().optional().describe('The command that installs it'),
  text_interface: z.boolean().describe('A terminal pane can start it'),
  conversation: z.boolean().describe('An agent pane can'),
  modes: z.array(Choice).describe('The permission modes that it can be launched in'),
  models: z
    .array(z.string())
    .describe('Some of its models: its lasting names, and those that it last listed'),
});
export type ProviderSummary = z.infer<typeof Provider>;

const PastConversation = z.object({
  provider: z.string(),
  id: z.string().describe("For `resume` in `POST panes`. It is the provider's own, if that has given one"),
  title: z.string(),
  updated_ms: z.int(),
  cwd: z.string().describe('Where it was held'),
  kept: z.boolean().describe('Tandem has the transcript of its closed pane'),
  block_id: PaneId.nullable().describe('The pane that has it open now'),
});
export type PastConversation = z.infer<typeof PastConversation>;

export const agentOperations = {
  'providers.list': {
    route: 'GET /api/v1/providers',
    summary: 'List the agent CLIs that a pane can start',
    input: Nothing,
    output: z.object({ providers: z.array(Provider) }),
  },
  'providers.remembered': {
    route: 'GET /api/v1/launch-options',
    summary: "Give each provider's options as they were last chosen in a folder's project",
    input: z.object({ cwd: SystemText, view: PaneView.default('term').describe('Each has its own `args`') }),
    output: z.object({ options: z.record(z.string(), LaunchOptions) }),
  },
  'past.list': {
    route: 'GET /api/v1/past-conversations',
    summary: "List a folder's conversations, those begun outside Tandem too, newest first",
    input: z.object({
      cwd: SystemText.optional().describe("Default: the current workspace's folder"),
      query: z
        .string()
        .max(QUERY_CHARS)
        .default('')
        .describe('Each word must occur in the title, the first message or the provider, in any case'),
      limit: Count.optional(),
    }),
    output: z.object({
      conversations: z.array(PastConversation),
      more: z.boolean(),
      folder: z.string().describe('The real path of `cwd`'),
    }),
  },
  'past.delete': {
    route: 'DELETE /api/v1/past-conversations/:id',
    summary: "Delete Tandem's transcript of a closed pane. The provider's own record stays",
    input: z.object({ id: z.string() }),
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
