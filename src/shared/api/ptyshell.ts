// An agent's operations on its pane's shared shell.
import { z } from 'zod';
import { PaneId, ShellId } from '../ids';
import { KIB, READ_BYTES } from '../limits';
import { SystemText } from '../system-text';
import { ConnectionName } from './connections';
import { Cells, type Declaration } from './declare';
import { Refusal, ScreenText, Scrollback, Written } from './shells';

export const InPane = z.object({
  agent_block_id: PaneId.optional().describe("Defaults to the token's pane"),
});
const InShell = InPane.extend({ shell_id: ShellId });
export const Notes = z
  .array(z.string())
  .optional()
  .describe('Sentences from Tandem to the agent, which are never put in `output`');

const also = ['agent'] as const;

export const ptyshellOperations = {
  'ptyshell.create': {
    route: 'POST /api/v1/ptyshell/create',
    summary:
      "Join the pane's shared shell, starting it if need be. `cwd` and the size, by default 25 by 200, apply only to a new shell",
    also,
    input: InPane.extend({
      cwd: SystemText.optional(),
      rows: Cells.optional(),
      cols: Cells.optional(),
      connection: ConnectionName.optional(),
    }),
    output: z.object({
      shell_id: ShellId,
      shell: z.string(),
      connection: z.string(),
      pane_title: z.string(),
      warning: z.string().optional(),
      notes: Notes,
    }),
  },
  'ptyshell.input': {
    route: 'POST /api/v1/ptyshell/input',
    summary: 'Type text, then named keys',
    also,
    input: InShell.extend({
      text: z.string().optional().describe('Sent as it is; no newline is added'),
      keys: z.array(z.string()).max(1000).optional().describe('Such as enter, ctrl+c, up'),
    }),
    output: Written.extend({ error: z.string().optional() }),
  },
  'ptyshell.resize': {
    route: 'POST /api/v1/ptyshell/resize',
    summary: 'Resize the shell, unless a person is looking at it',
    also,
    input: InShell.extend({ rows: Cells, cols: Cells }),
    output: z.object({ resized: z.boolean(), error: z.string().optional(), reason: Refusal.optional() }),
  },
  'ptyshell.read': {
    route: 'POST /api/v1/ptyshell/read',
    summary: "Read the last lines of the shell's log",
    also,
    input: InShell.extend({
      tail_lines: z.int().min(0).default(200),
      since: z.int().min(0).default(0).describe('The `end` of an earlier read'),
      max_bytes: z
        .int()
        .min(KIB)
        .max(READ_BYTES)
        .optional()
        .describe('Read onwards from `since`, this much of the log at most, in place of its last lines'),
      format: z.enum(['raw', 'text']).default('raw'),
      whole_lines: z
        .boolean()
        .optional()
        .describe('Leave a line that is still being printed for the next read'),
    }),
    output: z.object({
      content: z.string(),
      truncated: z.boolean(),
      end: z.int(),
      more: z.boolean().optional().describe('With `max_bytes`: the log goes on after `end`'),
      ended: z.boolean().optional().describe('With `whole_lines`: its process has ended'),
    }),
  },
  'ptyshell.status': {
    route: 'POST /api/v1/ptyshell/status',
    summary: 'Tell whether the shell is running',
    also,
    input: InShell,
    output: z.object({ running: z.boolean(), exit_code: z.int().optional() }),
  },
  'ptyshell.stop': {
    route: 'POST /api/v1/ptyshell/stop',
    summary: 'Release the lease; the shell lives on',
    also,
    input: InShell,
    output: z.object({ released: z.boolean() }),
  },
  'ptyshell.screen': {
    route: 'POST /api/v1/ptyshell/screen',
    summary: "Read the shell's screen as text",
    also,
    input: InShell.extend({ scrollback: Scrollback }),
    output: ScreenText,
  },
} as const satisfies Record<string, Declaration>;
