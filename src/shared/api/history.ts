// The commands that shells have run, and erasing what a shell has shown.
import { z } from 'zod';
import { Actor } from '../actor';
import { PaneId, ShellId } from '../ids';
import { Count, type Declaration, Nothing } from './declare';

/** Longer than anyone types into a search box. */
export const QUERY_CHARS = 1000;
export const PAGE_ROWS = 100;
/** A page is sent in one step, during which no shell moves. */
const MAX_PAGE_ROWS = 500;

/** What the history has in the place of a secret. */
export const MASK = '[masked]';

const HistoryEntry = z.object({
  id: z.int().describe('Higher for a later command'),
  shell_id: ShellId,
  block_id: PaneId,
  pane_name: z.string().describe("The name that the person had given the pane, or else the shell's"),
  command: z.string(),
  truncated: z.boolean().describe('Only the start of the command was stored'),
  masked: z
    .boolean()
    .describe('`[masked]` stands in the place of each secret, so the command cannot be run as it is'),
  by: Actor,
  device_name: z.string().nullable().describe('With `by: device`, the name that the device had'),
  cwd: z.string(),
  running: z.boolean(),
  exit_code: z.int().nullable(),
  started_ms: z.int(),
  duration_ms: z.int().nullable(),
});
export type HistoryEntry = z.infer<typeof HistoryEntry>;

const HistorySearch = z.object({
  query: z.string().max(QUERY_CHARS).default('').describe('Each word must occur in the command, in any case'),
  by: z.enum(['person', 'agent']).optional().describe('`person` is `human` or `device`'),
  failed: z.boolean().default(false).describe('Only commands with a known exit code other than 0'),
  before: z.int().optional().describe('The `next` of the page before'),
  limit: z.int().min(1).max(MAX_PAGE_ROWS).default(PAGE_ROWS),
});
export type HistorySearch = z.infer<typeof HistorySearch>;

const OneShell = z.object({ id: ShellId });

export const historyOperations = {
  'shells.commands': {
    route: 'GET /api/v1/shells/:id/commands',
    summary: "List a shell's stored commands, oldest first",
    also: ['teammate'],
    input: OneShell.extend({ last: Count.optional().describe('Only this many, from the newest') }),
    output: z.object({ commands: z.array(HistoryEntry) }),
  },
  'shells.commandText': {
    route: 'POST /api/v1/shells/:id/command-text',
    summary: "Read one of a shell's recent commands, and what it printed",
    also: ['teammate'],
    input: OneShell.extend({ command_id: z.int().optional().describe('Defaults to the last command') }),
    output: z.object({
      command: z.string(),
      output: z.string(),
      truncated: z.boolean().describe('The start of the output is left out'),
    }),
  },
  'shells.erase': {
    route: 'POST /api/v1/shells/:id/erase',
    summary: "Erase a shell's screen, scrollback, log and stored commands for good",
    input: OneShell,
    output: Nothing,
  },
  'history.search': {
    route: 'POST /api/v1/history/search',
    summary: 'Search the commands of every pane, open or closed, newest first',
    input: HistorySearch,
    output: z.object({
      commands: z.array(HistoryEntry),
      next: z.int().nullable().describe('Null on the last page'),
    }),
  },
  'history.clear': {
    route: 'DELETE /api/v1/history',
    summary: 'Delete every stored command for good',
    input: Nothing,
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
