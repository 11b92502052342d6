// Ending things, and getting them back.
import { z } from 'zod';
import { PaneId, ShellId } from '../ids';
import { type Declaration, Nothing } from './declare';

const RunningProcess = z.object({
  block_id: PaneId.nullable().describe('Null in a private shell that has no pane'),
  pid: z.int().describe('On its connection; 0 if that is not known'),
  connection: z.string().optional().describe('Absent on this machine'),
  name: z.string(),
  command: z.string(),
  detached: z.boolean().describe('It would outlive its terminal, so it can be kept'),
});
export type RunningProcess = z.infer<typeof RunningProcess>;

export const lifecycleOperations = {
  'processes.list': {
    route: 'POST /api/v1/processes',
    summary: 'List what closing some panes would end',
    internal: true,
    input: z.object({
      block_ids: z.array(PaneId).optional().describe('Without it, all that quitting would end'),
      private_shell_ids: z.array(ShellId).optional().describe('In place of panes: only these private shells'),
    }),
    output: z.object({ processes: z.array(RunningProcess) }),
  },
  'panes.restart': {
    route: 'POST /api/v1/panes/:id/restart',
    summary: "Start a terminal pane's process again after it has exited. An agent resumes its conversation",
    internal: true,
    input: z.object({ id: PaneId }),
    output: Nothing,
  },
  'panes.reopen': {
    route: 'POST /api/v1/panes/reopen',
    summary:
      'Bring back the pane, tab or workspace closed last. Each pane has its id, its output and a fresh shell',
    internal: true,
    input: Nothing,
    output: z.object({ block_id: PaneId }),
    status: 201,
  },
  'panes.offer': {
    route: 'POST /api/v1/panes/:id/offer',
    summary:
      'Run again, or decline, what a restored pane or its drawer was running. An agent resumes its conversation',
    internal: true,
    input: z.object({ id: PaneId, accept: z.boolean(), drawer: z.boolean().optional() }),
    output: Nothing,
  },
  'app.quit': {
    route: 'POST /api/v1/app/quit',
    summary: 'Quit without asking. Panes come back at the next start',
    input: z.object({
      keep: z.array(z.int()).optional().describe('Process ids to leave running'),
      when_idle: z.boolean().optional().describe('First wait until no agent is in mid-turn'),
    }),
    output: Nothing,
  },
  'app.stay': {
    route: 'DELETE /api/v1/app/quit',
    summary: 'Stop waiting to quit',
    input: Nothing,
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
