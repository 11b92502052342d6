// Workspaces, their tabs, and where panes sit in them.
import { z } from 'zod';
import { PaneId, TabId, WorkspaceId } from '../ids';
import { SystemText } from '../system-text';
import { type Declaration, Edge, Nothing, Title } from './declare';

const Workspace = z.object({ workspace_id: WorkspaceId, name: z.string(), folder: z.string() });

export const workspaceOperations = {
  'workspaces.list': {
    route: 'GET /api/v1/workspaces',
    summary: 'List workspaces',
    also: ['manager'],
    input: Nothing,
    output: z.object({ workspaces: z.array(Workspace) }),
  },
  'workspaces.create': {
    route: 'POST /api/v1/workspaces',
    summary: 'Add an empty workspace',
    internal: true,
    input: z.object({ folder: SystemText, name: Title.optional().describe("Defaults to the folder's name") }),
    output: Workspace,
    status: 201,
  },
  'workspaces.update': {
    route: 'PATCH /api/v1/workspaces/:id',
    summary: 'Rename a workspace, change its folder, or show it',
    internal: true,
    input: z.object({
      id: WorkspaceId,
      name: Title.min(1).optional(),
      folder: SystemText.optional(),
      teamwork: z.boolean().optional().describe('Its agents are teammates without asking'),
      active: z.literal(true).optional(),
    }),
    output: Workspace,
  },
  'workspaces.close': {
    route: 'DELETE /api/v1/workspaces/:id',
    summary: 'Close a workspace and all its panes',
    internal: true,
    input: z.object({ id: WorkspaceId, keep: z.array(z.int()).optional() }),
    output: Nothing,
  },
  'tabs.close': {
    route: 'DELETE /api/v1/tabs/:id',
    summary: 'Close a tab and all its panes',
    internal: true,
    input: z.object({ id: TabId, keep: z.array(z.int()).optional() }),
    output: Nothing,
  },
  'tabs.update': {
    route: 'PATCH /api/v1/tabs/:id',
    summary: 'Rename, reorder or zoom a tab, or move one of its dividers',
    internal: true,
    input: z.object({
      id: TabId,
      title: Title.optional(),
      position: z.int().min(0).optional(),
      zoomed: z.boolean().optional(),
      equalise: z.literal(true).optional(),
      divider: z.object({ path: z.string().regex(/^[01]*$/), ratio: z.number().min(0).max(1) }).optional(),
    }),
    output: Nothing,
  },
  'panes.focus': {
    route: 'POST /api/v1/panes/:id/focus',
    summary: 'Show a pane and give it the keyboard',
    also: ['manager'],
    input: z.object({ id: PaneId }),
    output: Nothing,
  },
  'panes.move': {
    route: 'POST /api/v1/panes/:id/move',
    summary: 'Move a pane to an edge of `target`, swap it with `target`, or give it a tab in a workspace',
    internal: true,
    input: z.object({
      id: PaneId,
      target: PaneId.optional(),
      edge: Edge.optional(),
      workspace_id: WorkspaceId.optional(),
      focus: z.boolean().optional(),
    }),
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
