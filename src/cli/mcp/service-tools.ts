// What an agent in a worktree is told of it, and the tools for its services.
import { stripVTControlCharacters } from 'node:util';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import type { ServiceSummary, WorktreeSummary } from '@shared/api/worktrees';
import { WORKTREE_PORTS } from '@shared/project';
import { call, paneEndpoint } from '../client/instance';
import { clip } from './answers';
import type { OwnPane } from './own-pane';
import { addTool } from './tool';

/** The other tools are served after this long, even if Tandem has not answered. */
const FIRST_ANSWER_MS = 5000;

/** Nothing outside a pane, or outside a worktree. */
export async function ownWorktree(): Promise<WorktreeSummary | undefined> {
  const endpoint = paneEndpoint();
  const answer =
    endpoint &&
    (await call(endpoint, 'worktrees.list', {}, AbortSignal.timeout(FIRST_ANSWER_MS)).catch(() => undefined));
  return answer?.worktrees[0];
}

function describeService({ name, command, state, exit_code, port, listening }: ServiceSummary): string {
  const how =
    state === 'waiting'
      ? "waiting for the person's approval"
      : exit_code === undefined
        ? state
        : `exited with code ${exit_code}`;
  const others = listening.filter((other) => other !== port);
  return `${name} (${command}): ${how}, at http://localhost:${port}${others.length > 0 ? `, and listening on ${others.join(', ')}` : ''}`;
}

export function describeWorktree({ branch, port, problem, warnings, services }: WorktreeSummary): string {
  const free = `Ports ${port + services.length} to ${port + WORKTREE_PORTS - 1} are free for servers of your own.`;
  return [
    `You are in a git worktree, on the branch ${branch}.`,
    problem,
    ...warnings,
    services.length < WORKTREE_PORTS && free,
    services.length > 0 &&
      `Tandem runs its services, so do not start them yourself. Use list_services, read_service and control_service:\n${services.map(describeService).join('\n')}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function addServiceTools(server: McpServer, ownPane: OwnPane, { id }: WorktreeSummary): void {
  const name = z.string().min(1).describe("The service's name");
  addTool(server, {
    name: 'list_services',
    description: "List this worktree's services, such as its dev server, with their states and addresses.",
    input: z.object({}),
    readOnly: true,
    async run() {
      const [worktree] = (await ownPane.call('worktrees.list', {})).worktrees;
      return worktree?.services.map(describeService).join('\n') || 'This worktree has no services.';
    },
  });

  addTool(server, {
    name: 'read_service',
    description: 'Read what a service has printed since it was last started.',
    input: z.object({ name, since: z.int().min(0).optional().describe('An offset from an earlier answer') }),
    readOnly: true,
    async run(input) {
      const { text, size } = await ownPane.call('worktrees.serviceOutput', {
        id,
        name: input.name,
        from: input.since,
      });
      return `For what comes next, call read_service with since=${size}.\n\n${clip(stripVTControlCharacters(text), 'this is its start and its end')}`;
    },
  });

  addTool(server, {
    name: 'control_service',
    description: 'Start, stop or restart a service.',
    input: z.object({ name, action: z.enum(['start', 'stop', 'restart']) }),
    run: async (input) => describeService(await ownPane.call('worktrees.service', { id, ...input })),
  });
}
