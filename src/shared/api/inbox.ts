// What has happened in panes, and what the person does about it.
import { z } from 'zod';
import { PaneId } from '../ids';
import { INBOX_EVENTS } from '../limits';
import { type Declaration, Nothing } from './declare';

export const InboxEvent = z.object({
  id: z.string(),
  block_id: PaneId,
  source: z
    .enum(['pane', 'drawer', 'service', 'check'])
    .describe("The pane's agent or program, a command in its drawer, or a service or check of its worktree"),
  status: z.enum(['needs_input', 'done', 'failed']),
  message: z.string().nullable().describe("The question, the cause, or an agent's last words"),
  at_ms: z.int(),
  read: z.boolean(),
  waiting: z.boolean().describe('It is a question that still needs the person'),
  approval_id: z.string().optional().describe('The approval that answers it, if one does'),
});
export type InboxEvent = z.infer<typeof InboxEvent>;

export const inboxOperations = {
  'inbox.list': {
    route: 'GET /api/v1/inbox',
    summary: 'List the questions, finished turns and failures of open panes, newest first',
    also: ['view'],
    input: Nothing,
    output: z.object({ events: z.array(InboxEvent.extend({ title: z.string().describe("The pane's") })) }),
  },
  'inbox.read': {
    route: 'POST /api/v1/inbox/read',
    summary: 'Mark events as read',
    also: ['type'],
    input: z.object({ ids: z.array(z.string()).max(INBOX_EVENTS).optional().describe('Without it, all') }),
    output: Nothing,
  },
  'panes.mark': {
    route: 'POST /api/v1/panes/:id/mark',
    summary: "Mark a pane unread, or dismiss its agent's finished or interrupted turn",
    internal: true,
    input: z.object({ id: PaneId, as: z.enum(['unread', 'dismissed']) }),
    output: Nothing,
  },
  'panes.continue': {
    route: 'POST /api/v1/panes/:id/continue',
    summary: 'Have an interrupted agent go on with its turn; 409 for any other pane',
    also: ['type'],
    input: z.object({ id: PaneId }),
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
