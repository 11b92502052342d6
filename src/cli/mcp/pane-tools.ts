// The tools for teamwork: listing, opening, waiting for and closing panes.
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { operations } from '@shared/api';
import type { HistoryEntry } from '@shared/api/history';
import type { PaneStatus, PaneSummary } from '@shared/api/panes';
import { LOCAL } from '@shared/connection';
import { KnownProvider } from '@shared/providers';
import { call } from '../client/instance';
import { paneNamed, shortId } from '../client/naming';
import { hitLines } from '../client/search-hits';
import { shellOf } from '../client/shell-calls';
import { clip } from './answers';
import type { OwnPane } from './own-pane';
import { joinTeam, PaneName, Timeout } from './team';
import { addTool } from './tool';

/** Enough to reach back to what the person means by "that error". */
const COMMANDS_LISTED = 20;
/** A command is listed to be recognised, and can be read whole by its id. */
const COMMAND_CHARS = 300;

const NEXT_STEPS: Record<PaneStatus, string> = {
  idle: 'Nothing there says that it is working. Look with screen; for a shell command, use wait.',
  working: 'Call wait_for_pane again to go on waiting.',
  needs_input:
    'Look with screen. If it asks for a permission or a password, only the person can answer: wait until ["done", "failed"].',
  done: 'See its result with screen or read.',
  failed: 'See why with screen or read.',
};

function describePane(
  {
    block_id,
    view,
    title,
    status,
    cwd,
    connection,
    provider,
    worktree,
    waiting,
    listening,
    opened_by,
  }: PaneSummary,
  own: string | undefined,
): string {
  const notes = [
    connection !== LOCAL && `on ${connection}`,
    provider && `${view === 'agent' ? 'conversation with' : 'agent:'} ${provider}`,
    worktree && `worktree on branch ${worktree.branch}`,
    waiting && 'not started, since it waits for its set-up',
    listening.length > 0 && `listening on ${listening.join(' and ')}`,
    block_id === own && 'your own pane',
    opened_by === own && 'opened by you',
  ];
  return [
    `${shortId(block_id)} ${JSON.stringify(title)}`,
    `status: ${status}`,
    `cwd: ${cwd}`,
    ...notes.filter(Boolean),
  ].join(', ');
}

function describeCommand({ id, by, running, exit_code, command, masked, truncated }: HistoryEntry): string {
  const cut = truncated || command.length > COMMAND_CHARS;
  const note = masked ? ', secret masked (do not run it as it is)' : cut ? ', only its start' : '';
  return `id ${id}, by ${by}, ${running ? 'running' : `exit_code ${exit_code ?? 'unknown'}`}${note}: ${command.slice(0, COMMAND_CHARS)}`;
}

export function addPaneTools(server: McpServer, ownPane: OwnPane): void {
  addTool(server, {
    name: 'list_panes',
    description:
      "List the terminal panes of this workspace, such as the dev server's or the person's own. You can then look at one with read, screen or commands. The person is asked the first time.",
    input: z.object({}),
    readOnly: true,
    async run(_input, signal) {
      const { endpoint, panes } = await joinTeam(ownPane, signal);
      return clip(panes.map((pane) => describePane(pane, endpoint.pane)).join('\n'), 'there are very many');
    },
  });

  addTool(server, {
    name: 'commands',
    description:
      "List the latest commands run in another pane, with their exit codes, or with id get one's output. Use it to find what failed for the person.",
    input: z.object({ pane: PaneName, id: z.int().optional() }),
    readOnly: true,
    async run(input, signal) {
      const { endpoint, panes } = await joinTeam(ownPane, signal);
      const id = shellOf(paneNamed(panes, input.pane), false);
      if (input.id !== undefined) {
        const { command, output } = await call(endpoint, 'shells.commandText', { id, command_id: input.id });
        return clip(`$ ${command}\n${output}`, 'use read for the rest');
      }
      const { commands } = await call(endpoint, 'shells.commands', { id, last: COMMANDS_LISTED });
      if (commands.length === 0) return 'No commands are stored for that pane. Use read to see its output.';
      return [
        "Oldest first. Call commands with an id for that one's output.",
        ...commands.map(describeCommand),
      ];
    },
  });

  addTool(server, {
    name: 'search',
    description:
      "Find lines in the stored output and conversations of this workspace's panes, with the command that printed each. Use it to find where an error appeared.",
    input: operations['search.run'].input.pick({ query: true, regex: true }),
    readOnly: true,
    async run(input, signal) {
      const { endpoint } = await joinTeam(ownPane, signal);
      const { hits, more } = await call(endpoint, 'search.run', input, signal);
      if (hits.length === 0) return 'Nothing matches.';
      return [clip(hitLines(hits).join('\n'), 'narrow the search'), more ? 'Older hits are left out.' : null];
    },
  });

  addTool(server, {
    name: 'open_pane',
    description:
      'Open a pane of your own, which the person sees: a shell, a program such as a server, or another coding agent with a prompt. With worktree, it works on a git branch of its own. You can write to it, wait for it and close it.',
    input: operations['panes.create'].input
      .pick({
        title: true,
        cwd: true,
        connection: true,
        command: true,
        prompt: true,
        model: true,
        worktree: true,
        branch: true,
        base: true,
      })
      .extend({
        provider: KnownProvider.optional().describe('The coding agent to start'),
        conversation: z
          .boolean()
          .optional()
          .describe(
            'Start it as a conversation, which is easier to write to and read than its text interface',
          ),
      }),
    async run({ conversation, ...input }, signal) {
      if (conversation && !input.provider) throw new Error('A conversation needs a provider.');
      const { endpoint } = await joinTeam(ownPane, signal);
      const pane = await call(endpoint, 'panes.create', { ...input, view: conversation ? 'agent' : 'term' });
      const next = pane.waiting
        ? 'wait_for_pane'
        : input.provider || input.command
          ? `wait_for_pane, ${conversation ? 'read' : 'screen'} or input`
          : 'run';
      return [
        `Opened ${describePane(pane, endpoint.pane)}`,
        `Call ${next} with pane="${shortId(pane.block_id)}", and close_pane when you have finished.`,
      ];
    },
  });

  addTool(server, {
    name: 'wait_for_pane',
    description:
      'Wait for the agent or program in another pane to be done, fail or need input. For a shell command, use wait.',
    input: operations['panes.wait'].input
      .pick({ until: true })
      .extend({ pane: PaneName, timeout_ms: Timeout }),
    readOnly: true,
    async run({ pane, until, timeout_ms }, signal) {
      const team = await joinTeam(ownPane, signal);
      const request = {
        id: paneNamed(team.panes, pane).block_id,
        until,
        timeout_ms: team.timeLeft(timeout_ms),
      };
      const { reached, status, message } = await call(team.endpoint, 'panes.wait', request, signal);
      return [`${reached ? '' : 'The time ran out. '}status: ${status}`, message, NEXT_STEPS[status]];
    },
  });

  addTool(server, {
    name: 'close_pane',
    description: 'Close a pane that you opened, and end what runs in it.',
    input: operations['panes.close'].input.pick({ remove_worktree: true }).extend({ pane: PaneName }),
    async run({ pane, remove_worktree }, signal) {
      const { endpoint, panes } = await joinTeam(ownPane, signal);
      const { block_id: id, worktree } = paneNamed(panes, pane);
      const { removed, reason } =
        (await call(endpoint, 'panes.close', { id, remove_worktree })).worktree ?? {};
      const fate = removed
        ? 'Its worktree was removed.'
        : worktree && `Its worktree is kept at ${worktree.path}, on branch ${worktree.branch}.`;
      return ['Closed.', fate, reason];
    },
  });
}
