// The tools for background jobs, which the person sees in the pane's tray.
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { operations } from '@shared/api';
import { LOCAL } from '@shared/connection';
import { ShellId } from '@shared/ids';
import { clip } from './answers';
import type { OwnPane } from './own-pane';
import { Timeout } from './team';
import { addTool } from './tool';

const job = ShellId.describe('The id that start_job gave');

function describeJob(running: boolean, code: number | undefined): string {
  if (running) return 'The job is running.';
  return code === undefined ? 'No such job is running.' : `The job has ended, with exit code ${code}.`;
}

export function addJobTools(server: McpServer, ownPane: OwnPane): void {
  addTool(server, {
    name: 'start_job',
    description:
      'Start a server, watcher or long build in the background, leaving the shared shell free. With no connection it runs on the same machine as that shell. It has no terminal, the person can pause or stop it, and it ends with your pane.',
    input: operations['jobs.create'].input.omit({ agent_block_id: true }),
    async run(input) {
      const connection = input.connection || (ownPane.connection === LOCAL ? undefined : ownPane.connection);
      const { shell_id } = await ownPane.call('jobs.create', { ...input, connection });
      const where = connection && connection !== LOCAL ? ` on ${connection}` : '';
      return `Started job ${shell_id}${where}. Call wait_for_job or read_job to see its output.`;
    },
  });

  const { pattern, quiet_ms } = operations['jobs.wait'].input.shape;
  addTool(server, {
    name: 'wait_for_job',
    description: 'Wait until a job is "done", its output matches a "pattern", or it goes "quiet".',
    input: z.object({
      job,
      until: z.enum(['done', 'pattern', 'quiet']),
      pattern,
      quiet_ms,
      timeout_ms: Timeout,
    }),
    readOnly: true,
    async run({ job: shell_id, ...input }, signal) {
      const result = await ownPane.call('jobs.wait', { shell_id, ...input }, signal);
      const { state, exit_code, duration_ms, output } = result;
      const summary = `state: ${state}. ${describeJob(duration_ms === undefined, exit_code)}`;
      return `${summary}\n\n${clip(output, 'call read_job for its last lines')}`;
    },
  });

  const { tail_lines, since } = operations['jobs.read'].input.shape;
  addTool(server, {
    name: 'read_job',
    description: "Read the last lines of a job's output, and whether it is still running.",
    input: z.object({ job, tail_lines, since }),
    readOnly: true,
    async run({ job: shell_id, ...range }) {
      const { running, exit_code } = await ownPane.call('jobs.status', { shell_id });
      const { content, end } = await ownPane.call('jobs.read', { shell_id, ...range, format: 'text' });
      const next = running ? ` For what comes next, call read_job with since=${end}.` : '';
      return `${describeJob(running, exit_code)}${next}\n\n${clip(content, 'ask for fewer lines')}`;
    },
  });

  addTool(server, {
    name: 'write_job',
    description: 'Write a line to the input of a job that was started with capture_stdin.',
    input: z.object({ job, text: z.string() }),
    async run({ job: shell_id, text }) {
      const { written, reason } = await ownPane.call('jobs.input', { shell_id, text });
      return written ? 'Written.' : `Not written (${reason}).`;
    },
  });

  addTool(server, {
    name: 'stop_job',
    description: 'End a job and all that it started.',
    input: z.object({ job }),
    async run({ job: shell_id }) {
      const { stopped } = await ownPane.call('jobs.end', { shell_id });
      return stopped ? 'Stopped.' : 'No such job is running.';
    },
  });
}
