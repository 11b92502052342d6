// The agents to which a pane's agent has handed work.
import { z } from 'zod';
import { PaneId } from '../ids';
import { MESSAGE_CHARS } from '../limits';
import { conversationOperations } from './conversation';
import { type Declaration, Nothing } from './declare';

/** Hours of one subagent's work. Older steps are dropped. */
export const SUBAGENT_STEPS = 500;

export const SubagentSummary = z.object({
  id: z.string(),
  label: z.string(),
  state: z.enum(['working', 'finished', 'stopped', 'failed']),
  error: z.string().optional().describe('Why it failed'),
  takes_messages: z.boolean(),
  why_no_messages: z.string().optional(),
  can_stop: z.boolean(),
  revision: z.int().describe('Differs when its steps do'),
});
export type SubagentSummary = z.infer<typeof SubagentSummary>;

const OfPane = z.object({ pane: PaneId });
const OfSubagent = OfPane.extend({ agent: z.string() });
const transcript = conversationOperations['conversation.transcript'];

export const subagentOperations = {
  'subagents.list': {
    route: 'GET /api/sessions/:pane/subagents',
    summary: "List a pane's subagents, oldest first",
    also: ['view'],
    input: OfPane,
    output: z.object({ subagents: z.array(SubagentSummary) }),
  },
  'subagents.steps': {
    route: 'GET /api/sessions/:pane/subagents/:agent/steps',
    summary: "Read a page of a subagent's steps, as of a transcript",
    internal: true,
    also: ['view'],
    input: OfSubagent.extend(transcript.input.omit({ id: true }).shape),
    output: transcript.output,
  },
  'subagents.input': {
    route: 'POST /api/sessions/:pane/subagents/:agent/input',
    summary: 'Send a subagent a message; 409 if it takes none, or has ended',
    internal: true,
    also: ['type'],
    input: OfSubagent.extend({
      text: z.string().max(MESSAGE_CHARS).default(''),
      message_id: conversationOperations['conversation.send'].input.shape.message_id,
    }),
    output: Nothing,
  },
  'subagents.stop': {
    route: 'POST /api/sessions/:pane/subagents/:agent/stop',
    summary: 'Stop a subagent; 409 if it has ended, or cannot be stopped by itself',
    internal: true,
    also: ['type'],
    input: OfSubagent,
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
