// Background jobs: those that an agent starts here, and the person's view of all that it has left running.
import { z } from 'zod';
import { PaneId, ShellId } from '../ids';
import { SystemText } from '../system-text';
import { commandOperations } from './commands';
import { ConnectionName } from './connections';
import { Count, type Declaration, Nothing, Title } from './declare';
import { InPane, ptyshellOperations } from './ptyshell';

/** The most of a job's output that one answer, or the view of it, holds. */
export const JOB_TAIL_CHARS = 400_000;
/** Linux takes no argument of over 128 KiB. */
const COMMAND_CHARS = 100_000;

export const JobSummary = z.object({
  key: z.string().describe('For a job from `shell/create`, its `shell_id`'),
  command: z.string(),
  title: z.string().optional(),
  connection: z.string().optional().describe('Absent on this machine'),
  state: z.enum(['running', 'paused', 'exited']),
  started_ms: z.int(),
  ended_ms: z.int().optional(),
  exit_code: z.int().optional(),
  stopped: z.boolean().describe('It was ended on request'),
  can_pause: z.boolean(),
  has_output: z.boolean(),
  output_path: z.string().optional().describe('For the owner alone'),
  output_error: z.string().optional().describe('Why some output could not be kept'),
});
export type JobSummary = z.infer<typeof JobSummary>;

const InJob = InPane.extend({ shell_id: ShellId });
const OfPane = z.object({ pane: PaneId });
const OfJob = OfPane.extend({ key: z.string() });
const read = ptyshellOperations['ptyshell.read'];
const wait = commandOperations['ptyshell.wait'];

export const jobOperations = {
  'jobs.create': {
    route: 'POST /api/v1/shell/create',
    summary: 'Start a background job, on pipes',
    also: ['agent'],
    input: InPane.extend({
      cmd: SystemText.max(COMMAND_CHARS).refine((text) => text.trim() !== '', 'must not be empty'),
      cwd: SystemText.optional().describe("An absolute path; defaults to the pane's directory"),
      title: Title.optional(),
      env: z.record(z.string().regex(/^[^=\0]+$/), SystemText).optional(),
      capture_stdin: z.boolean().default(false).describe('Keep its input open, to write to later'),
      connection: ConnectionName.optional(),
    }),
    output: z.object({ shell_id: ShellId }),
  },
  'jobs.input': {
    route: 'POST /api/v1/shell/input',
    summary: "Write a line to a job's input",
    also: ['agent'],
    input: InJob.extend({ text: z.string().describe('A missing newline is added') }),
    output: z.object({
      written: z.boolean(),
      reason: z.enum(['not_running', 'stdin_not_captured', 'write_failed']).optional(),
    }),
  },
  'jobs.status': {
    route: 'POST /api/v1/shell/status',
    summary: 'Tell whether a job is running, and how many lines it has printed',
    also: ['agent'],
    input: InJob,
    output: z.object({ running: z.boolean(), exit_code: z.int().optional(), line_count: z.int() }),
  },
  'jobs.end': {
    route: 'POST /api/v1/shell/stop',
    summary: 'End a job and all that it started',
    also: ['agent'],
    input: InJob,
    output: z.object({ stopped: z.boolean() }),
  },
  'jobs.read': {
    route: 'POST /api/v1/shell/read',
    summary: "Read the last lines of a job's output",
    also: ['agent'],
    input: read.input,
    output: read.output,
  },
  'jobs.wait': {
    route: 'POST /api/v1/shell/wait',
    summary: 'Wait for a job to end, print something or go quiet. `until` cannot be `ready`',
    also: ['agent'],
    input: wait.input,
    output: wait.output,
  },
  'jobs.list': {
    route: 'GET /api/sessions/:pane/background',
    summary: "List a pane's jobs, oldest first",
    also: ['view'],
    input: OfPane,
    output: z.object({
      supported: z.boolean().describe("Tandem can find an agent's processes on this system"),
      jobs: z.array(JobSummary),
      statuses: z.array(z.string()).describe('Status lines to show above the jobs'),
    }),
  },
  'jobs.output': {
    route: 'GET /api/sessions/:pane/background/:key/output',
    summary: "Read a job's output to its end, from a byte offset or as far back as one answer holds",
    also: ['view'],
    input: OfJob.extend({ from: Count.default(0) }),
    output: z.object({
      text: z.string(),
      from: z.int().describe('Where the text starts'),
      size: z.int().describe('Where it ends, which is the next `from`'),
    }),
  },
  'jobs.stop': {
    route: 'POST /api/sessions/:pane/background/:key/stop',
    summary: "End a job's process group; 409 if it has ended",
    also: ['type'],
    input: OfJob,
    output: Nothing,
  },
  'jobs.pause': {
    route: 'POST /api/sessions/:pane/background/:key/pause',
    summary: "Pause a job's process group; 409 if it has ended",
    also: ['type'],
    input: OfJob,
    output: Nothing,
  },
  'jobs.resume': {
    route: 'POST /api/sessions/:pane/background/:key/resume',
    summary: 'Let a paused job go on; 409 if it has ended',
    also: ['type'],
    input: OfJob,
    output: Nothing,
  },
  'jobs.clear': {
    route: 'POST /api/sessions/:pane/background/clear',
    summary: "Forget a pane's ended jobs, and their output",
    also: ['type'],
    input: OfPane,
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
