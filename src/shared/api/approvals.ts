// Questions that only a person may answer.
import { z } from 'zod';
import { PaneId } from '../ids';
import { ANSWER_CHARS } from '../limits';
import { type Declaration, Nothing } from './declare';

const Question = z.object({
  text: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
  multiple: z.boolean().describe('Several options may be chosen'),
});
export type Question = z.infer<typeof Question>;

export const Approval = z.object({
  id: z.string(),
  kind: z
    .enum(['teamwork', 'tool', 'question', 'connection', 'host_key', 'confirm', 'secret', 'project'])
    .describe('Allowing a `secret` needs it as the `answer`, which goes to ssh and is never stored'),
  block_id: PaneId.describe('Its pane or, for a question about connecting to a machine, that machine'),
  summary: z.string(),
  subagent: z.string().optional().describe('The label of the subagent that asks, if one does'),
  detail: z.string().optional(),
  always: z.string().optional().describe('What `always` would allow; absent if it is not on offer'),
  questions: z.array(Question).optional().describe('Allowing needs an `answer` to each'),
  asked_ms: z.int(),
});
export type Approval = z.infer<typeof Approval>;

const Answer = z.string().max(ANSWER_CHARS);

/** The owner's operations that an agent, or anything else in a pane, may ask the person for. */
export const ASKABLE = [
  'checks.output',
  'checks.run',
  'projects.open',
  'worktrees.discard',
  'worktrees.land',
  'worktrees.pullRequest',
  'worktrees.restore',
  'worktrees.list',
  'worktrees.remove',
  'worktrees.service',
  'worktrees.serviceOutput',
  'worktrees.setUp',
  'worktrees.setUpOutput',
] as const;
export type Askable = (typeof ASKABLE)[number];

export const approvalOperations = {
  'approvals.request': {
    route: 'POST /api/v1/approval-requests',
    summary:
      "Ask the person to allow one of the owner's operations, and give its answer; 403 if they deny it",
    internal: true,
    also: ['agent'],
    input: z.object({ operation: z.enum(ASKABLE), input: z.record(z.string(), z.unknown()) }),
    output: z.object({ answer: z.unknown() }),
  },
  'approvals.list': {
    route: 'GET /api/v1/approvals',
    summary: 'List the questions that wait for a person, oldest first',
    also: ['type'],
    input: Nothing,
    output: z.object({ approvals: z.array(Approval) }),
  },
  'approvals.answer': {
    route: 'POST /api/v1/approvals/:id',
    summary: 'Answer one; 409 when it is already settled',
    also: ['type'],
    input: z.object({
      id: z.string(),
      allow: z.boolean(),
      always: z.boolean().optional(),
      answer: z
        .union([Answer, z.array(Answer)])
        .optional()
        .describe('One for each question, or the reason for a refusal'),
    }),
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
