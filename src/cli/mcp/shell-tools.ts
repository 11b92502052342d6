// The tools that use a shell: the agent's own shared shell, or with `pane`, another pane's.
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { operations } from '@shared/api';
import { paneNamed } from '../client/naming';
import { ownShellCalls, type ShellCalls } from '../client/shell-calls';
import { callsOn } from '../client/target';
import { ANSWER_BYTES, clip, describeResult } from './answers';
import type { OwnPane } from './own-pane';
import { joinTeam, PaneName, Timeout } from './team';
import { addTool, type Answer } from './tool';

const ID = { id: true } as const;
const OPENED = {
  pane: PaneName.optional().describe('A pane that you opened, in place of your shared shell'),
};
const ANY = {
  pane: PaneName.optional().describe('Any pane from list_panes, in place of your shared shell'),
  drawer: z.boolean().optional().describe("That pane's shared shell, in place of its terminal"),
};

type Work = (calls: ShellCalls, timeLeft: (ms: number) => number) => Promise<string>;

export function addShellTools(server: McpServer, ownPane: OwnPane): void {
  /** With `fresh`, the agent's own shell is replaced if it has exited. */
  async function answer(
    target: { pane?: string; drawer?: boolean; fresh?: boolean },
    signal: AbortSignal,
    work: Work,
  ): Promise<Answer> {
    if (target.pane === undefined) {
      const { endpoint, shell_id, news, moved } = await ownPane.join(target.fresh ?? false);
      // What was meant for one machine may do harm on another.
      if (moved) return [news, 'So nothing was done. Call again if you mean it for this shell.'];
      return [news, await work(ownShellCalls(endpoint, shell_id), (ms) => ms)];
    }
    const team = await joinTeam(ownPane, signal);
    const calls = await callsOn(team.endpoint, paneNamed(team.panes, target.pane), target.drawer);
    return work(calls, (ms) => team.timeLeft(ms));
  }

  addTool(server, {
    name: 'run',
    description:
      'Run a command in the shell that you share with the person, and get its output and exit code. cd and variables persist, and pagers are off. It returns early if the command asks something; if time runs out the command goes on.',
    input: operations['shells.run'].input.omit(ID).extend({ timeout_ms: Timeout, ...OPENED }),
    run: ({ pane, command, timeout_ms }, signal) =>
      answer({ pane, fresh: true }, signal, async (calls, timeLeft) =>
        describeResult(await calls.run({ command, timeout_ms: timeLeft(timeout_ms) }, signal), pane),
      ),
  });

  addTool(server, {
    name: 'wait',
    description:
      'Wait on a shell: until the last command is "done", its output matches a "pattern", it goes "quiet", the shell is "ready" for run, or it "exit"s. Use it after input, and in place of sleeping.',
    input: operations['shells.wait'].input.omit(ID).extend({ timeout_ms: Timeout, pane: ANY.pane }),
    readOnly: true,
    run: ({ pane, ...input }, signal) =>
      answer({ pane }, signal, async (calls, timeLeft) =>
        describeResult(await calls.wait({ ...input, timeout_ms: timeLeft(input.timeout_ms) }, signal), pane),
      ),
  });

  addTool(server, {
    name: 'input',
    description:
      'Type into whatever is running in a shell: text as it is, then named keys. Add keys ["enter"] to submit a line. For answering questions, REPLs, editors and agents that you opened; start commands with run. To a conversation, text is a message and escape interrupts.',
    input: operations['shells.input'].input.omit(ID).extend(OPENED),
    run: ({ pane, ...input }, signal) =>
      answer({ pane }, signal, async (calls) => {
        const { written, reason, error } = await calls.input(input);
        return written
          ? 'Typed. Call wait or screen to see what came of it.'
          : `Not typed (${reason}). ${error}`;
      }),
  });

  const { tail_lines, since } = operations['shells.read'].input.shape;
  addTool(server, {
    name: 'read',
    description:
      "Read a shell's output as text, the person's commands included: the last lines, or with since, onwards from that offset.",
    input: z.object({ tail_lines, since: since.unwrap().optional(), ...ANY }),
    readOnly: true,
    run: (input, signal) =>
      answer(input, signal, async (calls) => {
        const range =
          input.since === undefined
            ? { tail_lines: input.tail_lines }
            : { since: input.since, max_bytes: ANSWER_BYTES };
        const { content, end, more } = await calls.read({ ...range, format: 'text' });
        const next = more
          ? `There is more: call read with since=${end}.`
          : `For what comes next, call read with since=${end}.`;
        return `${next}\n\n${clip(content, 'ask for fewer lines, or use since')}`;
      }),
  });

  addTool(server, {
    name: 'screen',
    description:
      "See a shell's screen as the person does, with the cursor. Use it for full-screen programs and other agents.",
    input: z.object(ANY),
    readOnly: true,
    run: (input, signal) =>
      answer(input, signal, async (calls) => {
        const { lines, cursor, rows, cols } = await calls.screen({});
        const place = `${rows} rows of ${cols}, cursor at row ${cursor.row}, column ${cursor.col} (from 0)`;
        return `${place}\n\n${clip(lines.join('\n').trimEnd(), 'the screen is very large')}`;
      }),
  });
}
