import { z } from 'zod';
import { PaneId, ShellId, WorkspaceId } from '../ids';
import { LaunchOptions } from '../launch';
import { Argv, SystemText } from '../system-text';
import { ConnectionName } from './connections';
import { Cells, type Declaration, Edge, Nothing, Title } from './declare';
import { Removal, Worktree } from './worktrees';

export const PaneView = z.enum(['term', 'agent']);
export const PaneStatus = z.enum(['idle', 'working', 'needs_input', 'done', 'failed']);
export type PaneView = z.infer<typeof PaneView>;
export type PaneStatus = z.infer<typeof PaneStatus>;

const StatusBasis = z.object({
  source: z
    .enum(['report', 'rule', 'no_rule', 'notification', 'bell', 'command'])
    .describe("`report` is the program's own. `no_rule` means that it has rules, and none matches"),
  rule: z.string().optional(),
});
export type StatusBasis = z.infer<typeof StatusBasis>;

const Pane = z.object({
  block_id: PaneId,
  workspace_id: WorkspaceId,
  view: PaneView,
  title: z.string(),
  cwd: z.string().describe('On its connection'),
  connection: z.string(),
  durable: z.boolean(),
  status: PaneStatus,
  decided_by: StatusBasis.nullable().describe('What in its terminal set that status, if anything did'),
  interrupted: z.boolean().describe('Its agent was in mid-turn when Tandem or the pane was closed'),
  private: z.boolean(),
  shell_id: ShellId.nullable().describe("The pane's shared shell"),
  provider: z.string().nullable(),
  typed_agent: z.string().nullable().describe('The agent that was started by typing its name'),
  model: z.string().nullable().describe('The model that was chosen for its agent'),
  opened_by: PaneId.nullable().describe('The pane whose agent opened it'),
  worktree: Worktree.nullable(),
  waiting: z
    .boolean()
    .describe('Its agent or command has not started, and waits for a set-up or an approval'),
  listening: z.array(z.int()).describe('The TCP ports on which its processes listen'),
});
export type PaneSummary = z.infer<typeof Pane>;

export const paneOperations = {
  'panes.create': {
    route: 'POST /api/v1/panes',
    summary: 'Open a pane, in a new tab or beside another pane',
    also: ['teammate'],
    input: z.object({
      view: PaneView,
      cwd: SystemText.optional(),
      title: Title.optional(),
      command: Argv.optional().describe("Runs in place of the user's shell"),
      provider: z
        .string()
        .optional()
        .describe('The agent to converse with; a terminal pane starts its own text interface'),
      prompt: SystemText.optional().describe("That agent's first message"),
      ...LaunchOptions.shape,
      remember: z
        .boolean()
        .default(true)
        .describe("Keep `model`, `mode` and `args` for the project's later launches that leave them out"),
      resume: z.string().optional().describe("A past conversation's id. The pane starts in its folder"),
      worktree: z.boolean().optional().describe('Start in a new git worktree and branch, made from `cwd`'),
      branch: SystemText.optional().describe('The name of that branch; implies `worktree`'),
      base: SystemText.optional().describe(
        "What that worktree starts from; implies `worktree`. Default: the main checkout's branch",
      ),
      checkout: SystemText.optional().describe(
        'An existing branch for it, in place of a new one; implies `worktree`',
      ),
      task: z
        .string()
        .max(100)
        .optional()
        .describe('New worktrees with the same one are attempts at one task'),
      worktree_id: z.string().optional().describe('Start in a worktree that Tandem has made already'),
      connection: ConnectionName.optional(),
      durable: z
        .boolean()
        .optional()
        .describe(
          "Its shell and its drawer's live in tmux and outlive the app. Default: `shell.durable` for a terminal pane",
        ),
      rows: Cells.optional(),
      cols: Cells.optional(),
      workspace_id: WorkspaceId.optional(),
      from: PaneId.optional().describe("Start in this pane's directory and workspace"),
      edge: Edge.optional().describe('Split the pane named by `from` on this side'),
      focus: z.boolean().optional().describe('Ignored for an agent, which never moves the keyboard'),
    }),
    output: Pane,
    status: 201,
  },
  'panes.list': {
    route: 'GET /api/v1/panes',
    summary: 'List every pane, or for an agent those of its workspace',
    also: ['teammate'],
    input: Nothing,
    output: z.object({ panes: z.array(Pane) }),
  },
  'panes.update': {
    route: 'PATCH /api/v1/panes/:id',
    summary: 'Rename a pane, mark it private, or fold and size its drawer',
    also: ['manager'],
    input: z.object({
      id: PaneId,
      title: Title.optional().describe('Empty to follow the program again'),
      private: z.boolean().optional(),
      durable: z.boolean().optional().describe('Turning it on replaces its idle shells with ones in tmux'),
      teammate: z
        .boolean()
        .optional()
        .describe("Whether its agent may work with the workspace's other panes"),
      manager: z
        .boolean()
        .optional()
        .describe('Whether programs in it may manage the other panes. One that does may change only `title`'),
      drawer_open: z.boolean().optional(),
      drawer_ratio: z.number().min(0).max(1).optional(),
    }),
    output: Pane,
  },
  'panes.close': {
    route: 'DELETE /api/v1/panes/:id',
    summary: 'End a pane, its shells and what they started',
    also: ['opener'],
    input: z.object({
      id: PaneId,
      keep: z.array(z.int()).optional().describe('Process ids to leave running'),
      remove_worktree: z.boolean().optional().describe('Only if it has no changes or unmerged commits'),
    }),
    output: z.object({ worktree: Removal.optional() }),
  },
  'panes.status': {
    route: 'POST /api/v1/panes/:id/status',
    summary: "Set a pane's status",
    also: ['agent'],
    input: z.object({ id: PaneId, status: PaneStatus, message: z.string().max(2000).optional() }),
    output: Nothing,
  },
  'panes.token': {
    route: 'POST /api/v1/panes/:id/token',
    summary: "Get a pane's token, for an agent that runs outside it",
    input: z.object({ id: PaneId }),
    output: z.object({ token: z.string() }),
  },
  'panes.drawer': {
    route: 'POST /api/v1/panes/:id/drawer',
    summary: "Claim a pane's shared shell as the person",
    input: z.object({
      id: PaneId,
      rows: Cells.optional(),
      cols: Cells.optional(),
      connection: ConnectionName.optional(),
      fresh: z.boolean().optional().describe('Hang up on the running one, and start another'),
    }),
    output: z.object({ shell_id: ShellId }),
  },
} as const satisfies Record<string, Declaration>;
