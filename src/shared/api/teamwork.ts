// What `ptyshell` does on an agent's own shared shell, on any shell that the caller may reach. Writes are an
// agent's whoever makes them, so they pass the same gate and never type over the person.
import { z } from 'zod';
import { PaneId, ShellId } from '../ids';
import { commandOperations, Milliseconds } from './commands';
import type { Declaration } from './declare';
import { PaneStatus } from './panes';
import { ptyshellOperations } from './ptyshell';

const { 'ptyshell.run': run, 'ptyshell.wait': wait } = commandOperations;
const { 'ptyshell.input': input, 'ptyshell.read': read } = ptyshellOperations;
const IDS = { agent_block_id: true, shell_id: true } as const;

export const teamworkOperations = {
  'shells.run': {
    route: 'POST /api/v1/shells/:id/run',
    summary: 'Run a command in a shell as an agent, and say what came of it',
    also: ['opener'],
    input: run.input.omit(IDS).extend({ id: ShellId }),
    output: run.output,
  },
  'shells.input': {
    route: 'POST /api/v1/shells/:id/input',
    summary: 'Type text, then named keys, as an agent',
    also: ['opener'],
    input: input.input.omit(IDS).extend({ id: ShellId }),
    output: input.output,
  },
  'shells.wait': {
    route: 'POST /api/v1/shells/:id/wait',
    summary: "Wait on a shell's last command. `ready`, and a shared shell, are for the pane's opener",
    also: ['teammate'],
    input: wait.input.omit(IDS).extend({ id: ShellId }),
    output: wait.output,
  },
  'shells.read': {
    route: 'POST /api/v1/shells/:id/read',
    summary: "Read a shell's log",
    also: ['teammate'],
    input: read.input.omit(IDS).extend({ id: ShellId }),
    output: read.output,
  },
  'panes.wait': {
    route: 'POST /api/v1/panes/:id/wait',
    summary:
      'Wait until a pane has one of the given statuses. A result counts even if the person has since seen it',
    also: ['teammate'],
    input: z.object({
      id: PaneId,
      until: z.array(PaneStatus).min(1).default(['needs_input', 'done', 'failed']),
      timeout_ms: Milliseconds.default(30_000),
    }),
    output: z.object({
      reached: z.boolean().describe('False when the time ran out'),
      status: PaneStatus,
      message: z.string().nullable(),
    }),
  },
} as const satisfies Record<string, Declaration>;
