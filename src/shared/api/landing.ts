// What becomes of a worktree's work: it is checked, and then landed, made a pull request, or discarded.
import { z } from 'zod';
import { TITLE_CHARS } from '../limits';
import { SystemText } from '../system-text';
import { Count, type Declaration, Nothing } from './declare';
import { jobOperations } from './jobs';
import { Changes } from './review';
import { Check, CommitMessage, PullRequest, WorktreeSummary } from './worktrees';

export const DISCARD_DAYS = 30;

export const How = z.enum(['merge', 'squash', 'rebase']);
export type How = z.infer<typeof How>;

const Landing = z.object({
  landed: z.boolean(),
  commit: z.string().optional().describe("The base's new commit"),
  conflicts: z.array(z.string()).optional().describe('The files that conflict'),
  reason: z.string().optional().describe('Why it did not land'),
});
export type Landing = z.infer<typeof Landing>;

const OfWorktree = z.object({ id: z.string() });

export const landingOperations = {
  'checks.run': {
    route: 'POST /api/v1/worktrees/:id/checks',
    summary: "Run a worktree's checks, and answer once they have ended",
    input: OfWorktree.extend({ names: z.array(z.string()).optional().describe('Default: all') }),
    output: z.object({ checks: z.array(Check) }),
  },
  'checks.stop': {
    route: 'DELETE /api/v1/worktrees/:id/checks',
    summary: "Stop a worktree's checks",
    input: OfWorktree,
    output: Nothing,
  },
  'checks.output': {
    route: 'GET /api/v1/worktrees/:id/checks/:name/output',
    summary: "Read the output of a check's last run to its end, from a byte offset",
    also: ['agent', 'view'],
    input: OfWorktree.extend({ name: z.string(), from: Count.default(0) }),
    output: jobOperations['jobs.output'].output,
  },
  'checks.afterTurns': {
    route: 'POST /api/v1/worktrees/:id/checks/after-turns',
    summary: "Choose whether this repository's checks run unasked, after each turn that changes a worktree",
    internal: true,
    input: OfWorktree.extend({ enabled: z.boolean() }),
    output: Nothing,
  },
  'worktrees.changes': {
    route: 'GET /api/v1/worktrees/:id/changes',
    summary: 'List the files that a worktree has changed since its base, committed or not',
    internal: true,
    input: OfWorktree,
    output: Changes,
  },
  'worktrees.landing': {
    route: 'GET /api/v1/worktrees/:id/land',
    summary: 'Say what landing a worktree would take in, and where',
    internal: true,
    input: OfWorktree,
    output: z.object({
      into: z.string(),
      tip: z.string(),
      obstacle: z.string().optional().describe('Why it can only be a pull request'),
      commits: z.int(),
      message: z.string().describe('For a squash or a pull request'),
      uncommitted: z.array(z.string()),
    }),
  },
  'worktrees.land': {
    route: 'POST /api/v1/worktrees/:id/land',
    summary: "Take a worktree's commits into its base, or change nothing and say why not",
    input: OfWorktree.extend({
      how: How,
      message: CommitMessage.optional(),
      tip: z.string().optional().describe('It lands only if its HEAD is still this commit'),
      uncommitted: z
        .enum(['commit', 'leave'])
        .optional()
        .describe('What to do with uncommitted changes. Without this, they keep it from landing'),
    }),
    output: Landing,
  },
  'worktrees.pullRequest': {
    route: 'POST /api/v1/worktrees/:id/pull-request',
    summary: "Push a worktree's commits, and open a pull request with `gh` unless it has one",
    input: OfWorktree.extend({
      title: SystemText.trim().min(1).max(TITLE_CHARS).optional(),
      body: SystemText.optional(),
      draft: z.boolean().optional(),
    }),
    output: PullRequest,
  },
  'worktrees.discarding': {
    route: 'GET /api/v1/worktrees/:id/discard',
    summary: 'Say what discarding a worktree could not keep',
    internal: true,
    input: OfWorktree,
    output: z.object({ not_kept: z.array(z.string()) }),
  },
  'worktrees.discard': {
    route: 'POST /api/v1/worktrees/:id/discard',
    summary: `Close a worktree's panes and remove it with all that is in it, which can be undone for ${DISCARD_DAYS} days`,
    input: OfWorktree,
    output: z.object({
      not_kept: z.array(z.string()).describe('Sentences that name what restoring will not bring back'),
      warning: z.string().optional().describe('What went wrong with its teardown'),
    }),
  },
  'worktrees.restore': {
    route: 'POST /api/v1/worktrees/:id/restore',
    summary: 'Bring back a worktree that was discarded',
    input: OfWorktree,
    output: WorktreeSummary,
  },
} as const satisfies Record<string, Declaration>;
