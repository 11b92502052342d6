// Running a command in the shared shell, and the person's part when it stops at a password prompt.
import { z } from 'zod';
import { ShellId } from '../ids';
import { SystemText } from '../system-text';
import { type Declaration, Nothing } from './declare';
import { InPane, Notes } from './ptyshell';
import { TypedOnce } from './shells';

export const RunState = z.enum([
  'done',
  'running',
  'needs_input',
  'needs_secret',
  'busy',
  'draft',
  'human_typing',
  'human_in_control',
  'unintegrated',
  'exited',
  'ready',
  'matched',
  'quiet',
]);
export type RunState = z.infer<typeof RunState>;

const RunResult = z.object({
  state: RunState,
  shell_id: ShellId,
  output: z.string(),
  truncated: z.boolean(),
  offset: z.int().optional().describe('Where the output starts in the log, for `read`'),
  exit_code: z.int().optional(),
  cwd: z.string().optional(),
  duration_ms: z.int().optional(),
  foreground: z.string().optional().describe('The program that has the terminal'),
  notes: Notes,
});
export type RunResult = z.infer<typeof RunResult>;

/** A day: longer than any caller holds a request open, and within what a timer can count. */
export const LONGEST_WAIT_MS = 86_400_000;
export const Milliseconds = z.int().min(0).max(LONGEST_WAIT_MS);

export const commandOperations = {
  'ptyshell.run': {
    route: 'POST /api/v1/ptyshell/run',
    summary: 'Run a command in the shared shell, and say what came of it',
    also: ['agent'],
    input: InPane.extend({
      command: SystemText.refine((text) => text.trim() !== '', 'must not be empty'),
      shell_id: ShellId.optional().describe("Defaults to the pane's shared shell, started if need be"),
      timeout_ms: Milliseconds.default(120_000),
    }),
    output: RunResult,
  },
  'ptyshell.wait': {
    route: 'POST /api/v1/ptyshell/wait',
    summary: 'Wait for the last command to end, print something or go quiet, or for the shell to be free',
    also: ['agent'],
    input: InPane.extend({
      shell_id: ShellId,
      until: z.enum(['done', 'ready', 'pattern', 'quiet', 'exit']),
      pattern: z
        .string()
        .max(10_000)
        .optional()
        .describe('A JavaScript regular expression; ^ and $ match at each line'),
      quiet_ms: Milliseconds.default(500),
      timeout_ms: Milliseconds.default(30_000),
    }),
    output: RunResult,
  },
  'shells.secret': {
    route: 'POST /api/v1/shells/:id/secret',
    summary: 'Answer a password prompt as the person; 409 if that prompt is no longer waiting',
    also: ['type'],
    input: z.object({
      id: ShellId,
      text: z
        .string()
        .max(1000)
        .regex(/^[^\0-\x1f\x7f]*$/, 'must be one line, with no control characters'),
      prompt: z.int().optional().describe('The prompt that was shown; defaults to the one waiting now'),
      ...TypedOnce,
    }),
    output: Nothing,
  },
  'shells.endSudo': {
    route: 'POST /api/v1/shells/:id/end-sudo',
    summary: 'Have `sudo -k` run when the current command finishes, before anything else of an agent',
    internal: true,
    also: ['type'],
    input: z.object({ id: ShellId, enabled: z.boolean().default(true) }),
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
