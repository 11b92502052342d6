// Git worktrees that Tandem makes for panes.
import { z } from 'zod';
import { PaneId, WorkspaceId } from '../ids';
import { SystemText } from '../system-text';
import { Count, type Declaration, Nothing } from './declare';
import { jobOperations } from './jobs';

export const Worktree = z.object({
  path: z.string(),
  repository: z.string().describe("The repository's main checkout"),
  branch: z.string(),
});
export type Worktree = z.infer<typeof Worktree>;

const Service = z.object({
  name: z.string(),
  command: z.string(),
  state: z
    .enum(['stopped', 'waiting', 'running', 'exited'])
    .describe('It is `waiting` for an approval, and has `exited` if it ended unasked'),
  port: z.int().describe('Its `PORT`'),
  listening: z.array(z.int()),
  exit_code: z.int().optional(),
  started_ms: z.int().optional(),
});
export type ServiceSummary = z.infer<typeof Service>;

const SetUpState = z.enum(['none', 'waiting', 'running', 'done', 'failed']);
export type SetUpState = z.infer<typeof SetUpState>;

export const CommitMessage = SystemText.trim().min(1, 'must not be empty');

export const Check = z.object({
  name: z.string(),
  state: z
    .enum(['not_run', 'running', 'passed', 'failed', 'stale'])
    .describe('A result is `stale` unless the files are those that it ran on'),
  command: z.string(),
  exit_code: z.int().optional(),
  started_ms: z.int().optional(),
  note: z.string().optional().describe('What it waits for, or why its last run proves nothing'),
});
export type Check = z.infer<typeof Check>;

export const PullRequest = z.object({
  number: z.int(),
  url: z.string(),
  state: z.enum(['draft', 'open', 'merged', 'closed']),
  checks: z.enum(['none', 'running', 'passed', 'failed']).describe("The host's own, on the last push"),
  problem: z.string().optional().describe('Why this may be out of date'),
});
export type PullRequest = z.infer<typeof PullRequest>;

const Landed = z.object({
  into: z.string(),
  tip: z.string().describe("The worktree's commit that was taken in"),
  commit: z.string(),
});
export type Landed = z.infer<typeof Landed>;

export const ChangeCounts = z.object({
  files: z.int(),
  added: z.int(),
  removed: z.int(),
  uncommitted: z.boolean().describe('Some of it is not committed'),
});
export type ChangeCounts = z.infer<typeof ChangeCounts>;

const Effort = z.object({
  task: z.string().optional().describe('Worktrees that share this are attempts at one task'),
  provider: z.string().optional(),
  model: z.string().optional(),
  worked_ms: z.int().describe("The time of its agents' turns"),
  cost_usd: z.number().optional().describe('Only conversations report it'),
});
export type Effort = z.infer<typeof Effort>;

export const Discarded = Worktree.extend({
  id: z.string(),
  workspace_id: WorkspaceId,
  until_ms: z.int().describe('When it is deleted for good'),
});
export type Discarded = z.infer<typeof Discarded>;

export const WorktreeSummary = Worktree.extend({
  id: z.string(),
  workspace_id: WorkspaceId,
  base: z.string().nullable().describe('The branch or commit that its changes are measured from'),
  port: z.int().describe('The first of its ten ports'),
  listening: z.array(z.int()).describe('The ports on which its services and panes listen'),
  setup: SetUpState.describe('It is `waiting` for an approval, and `none` if no `setup` command has run'),
  setup_step: z.string().optional().describe('What a running set-up is doing'),
  setup_started_ms: z.int().optional(),
  setup_exit_code: z.int().optional(),
  problem: z.string().optional().describe('Why it is not set up'),
  holds_agents: z.boolean().describe('An agent or command that is opened in it waits'),
  warnings: z.array(z.string()),
  removing: z.boolean(),
  services: z.array(Service),
  checks: z.array(Check),
  checks_after_turns: z.boolean(),
  pull_request: PullRequest.nullable(),
  landed: Landed.nullable().describe('Null again once it has other commits'),
  changes: ChangeCounts.nullable().describe('Since its base, as of its last command or turn'),
  effort: Effort,
  block_ids: z.array(PaneId).describe('Its open panes'),
});
export type WorktreeSummary = z.infer<typeof WorktreeSummary>;

export const Removal = z.object({
  removed: z.boolean(),
  reason: z.string().optional().describe('Why it was kept'),
  warning: z.string().optional().describe('What went wrong with its teardown'),
});
export type Removal = z.infer<typeof Removal>;

const Outlook = Worktree.extend({
  id: z.string(),
  keeps_branch: z.boolean().describe('The branch was there before the worktree, and stays'),
  teardown: z.string().optional().describe('The command that would run first'),
  reason: z.string().optional().describe('Why it would be kept'),
  ignored: z.array(z.string()).describe('Ignored files and folders that would be deleted with it'),
});
export type Outlook = z.infer<typeof Outlook>;

/** As many as fit on a line beside the rest of a reason. */
const NAMES_SHOWN = 3;

/** Such as `a, b, c and 2 more`. */
export function listNames(names: readonly string[], most = NAMES_SHOWN): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

const OfWorktree = z.object({ id: z.string() });
const OfService = OfWorktree.extend({ name: z.string() });
const Tail = jobOperations['jobs.output'].output;

export const worktreeOperations = {
  'worktrees.list': {
    route: 'GET /api/v1/worktrees',
    summary: 'List the worktrees that Tandem made, or for an agent the one that it is in',
    also: ['agent'],
    input: Nothing,
    output: z.object({ worktrees: z.array(WorktreeSummary), discarded: z.array(Discarded) }),
  },
  'worktrees.source': {
    route: 'GET /api/v1/worktrees/source',
    summary: 'Say what a worktree made from a directory could start at, or why none can be made',
    internal: true,
    input: z.object({ cwd: SystemText }),
    output: z.object({
      repository: z.string(),
      branch: z.string().nullable().describe("The main checkout's. Null at a detached HEAD"),
      commit: z.string(),
      branches: z
        .array(z.object({ name: z.string(), free: z.boolean() }))
        .describe('The latest first. A free one can be checked out'),
      project: z.boolean().describe('The main checkout has a project file'),
    }),
  },
  'worktrees.check': {
    route: 'POST /api/v1/worktrees/check',
    summary:
      'Say which worktrees could be removed: those named, and those of these panes once they have closed',
    internal: true,
    input: z.object({ block_ids: z.array(PaneId).default([]), ids: z.array(z.string()).default([]) }),
    output: z.object({ worktrees: z.array(Outlook) }),
  },
  'worktrees.remove': {
    route: 'DELETE /api/v1/worktrees/:id',
    summary:
      'Tear down and remove a worktree and its branch, unless it has a pane or that would lose work. A discarded one is deleted for good',
    input: OfWorktree.extend({
      ignored: z.array(z.string()).optional().describe('The ignored files that may be deleted with it'),
      keep: z.array(z.int()).optional().describe('Process ids left running; one that is in it keeps it'),
    }),
    output: Removal,
  },
  'worktrees.setUp': {
    route: 'POST /api/v1/worktrees/:id/setup',
    summary: 'Run a set-up again, stop it, or `skip` it and start the agents that wait',
    input: OfWorktree.extend({ action: z.enum(['run', 'stop', 'skip']) }),
    output: WorktreeSummary,
  },
  'worktrees.setUpOutput': {
    route: 'GET /api/v1/worktrees/:id/setup/output',
    summary: "Read the last set-up's output to its end, from a byte offset",
    also: ['agent'],
    input: OfWorktree.extend({ from: Count.default(0) }),
    output: Tail,
  },
  'worktrees.service': {
    route: 'POST /api/v1/worktrees/:id/services/:name',
    summary: 'Start, stop or restart a service',
    also: ['agent'],
    input: OfService.extend({ action: z.enum(['start', 'stop', 'restart']) }),
    output: Service,
  },
  'worktrees.serviceOutput': {
    route: 'GET /api/v1/worktrees/:id/services/:name/output',
    summary: "Read a service's output to its end, from a byte offset",
    also: ['agent'],
    input: OfService.extend({ from: Count.default(0) }),
    output: Tail,
  },
} as const satisfies Record<string, Declaration>;
