// `tandem mcp`: the shared shell as tools, over stdio. Each tool's fields are its operation's, less the ids,
// which the server knows.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { operations } from '@shared/api';
import { version } from '../../../package.json';
import { call } from '../instance';
import { ANSWER_BYTES, clip, describeResult } from './answers';
import { type Joined, Seat } from './seat';

/** Some clients give a tool call only a minute. */
const WAIT_MS = 45_000;

const INSTRUCTIONS =
  'These tools use a real terminal that the person watches and can type in. Prefer it for commands that are ' +
  'interactive, long-running or may ask for a password, and for those that the person should see.';

const IDS = { agent_block_id: true, shell_id: true } as const;
const timeout_ms = operations['ptyshell.run'].input.shape.timeout_ms.unwrap().default(WAIT_MS);

export async function serveMcp(): Promise<void> {
  const server = new McpServer({ name: 'tandem', version }, { instructions: INSTRUCTIONS });
  const seat = new Seat(() => server.server.getClientVersion()?.name ?? 'Agent');
  const answer = async (
    work: (joined: Joined) => Promise<string>,
    fresh = false,
  ): Promise<CallToolResult> => {
    const joined = await seat.join(fresh);
    return {
      content: [{ type: 'text', text: [joined.news, await work(joined)].filter(Boolean).join('\n') }],
    };
  };

  server.registerTool(
    'run',
    {
      description:
        'Run a command in the shell that you share with the person, and get its output and exit code. cd and variables persist, and pagers are off. It returns early if the command asks something; if time runs out the command goes on.',
      inputSchema: operations['ptyshell.run'].input.omit(IDS).extend({ timeout_ms }),
    },
    (input, { signal }) =>
      answer(
        async ({ endpoint, shell_id }) =>
          describeResult(await call(endpoint, 'ptyshell.run', { ...input, shell_id }, signal)),
        true,
      ),
  );

  server.registerTool(
    'wait',
    {
      description:
        'Wait on the shared shell: until the last command is "done", its output matches a "pattern", it goes "quiet", the shell is "ready" for run, or it "exit"s. Use it after input, and in place of sleeping.',
      inputSchema: operations['ptyshell.wait'].input.omit(IDS).extend({ timeout_ms }),
      annotations: { readOnlyHint: true },
    },
    (input, { signal }) =>
      answer(async ({ endpoint, shell_id }) =>
        describeResult(await call(endpoint, 'ptyshell.wait', { ...input, shell_id }, signal)),
      ),
  );

  server.registerTool(
    'input',
    {
      description:
        'Type into whatever is running in the shared shell: text as it is, then named keys. Add keys ["enter"] to submit a line. For answering questions, REPLs and editors; start commands with run.',
      inputSchema: operations['ptyshell.input'].input.omit(IDS),
    },
    (input) =>
      answer(async ({ endpoint, shell_id }) => {
        const { written, reason, error } = await call(endpoint, 'ptyshell.input', { ...input, shell_id });
        return written
          ? 'Typed. Call wait or screen to see what came of it.'
          : `Not typed (${reason}). ${error}`;
      }),
  );

  server.registerTool(
    'read',
    {
      description:
        "Read the shared shell's output as text, the person's commands included: the last lines, or with since, onwards from that offset.",
      inputSchema: operations['ptyshell.read'].input
        .pick({ tail_lines: true })
        .extend({ since: operations['ptyshell.read'].input.shape.since.unwrap().optional() }),
      annotations: { readOnlyHint: true },
    },
    ({ since, tail_lines }) =>
      answer(async ({ endpoint, shell_id }) => {
        const range = since === undefined ? { tail_lines } : { since, max_bytes: ANSWER_BYTES };
        const { content, end, more } = await call(endpoint, 'ptyshell.read', {
          ...range,
          shell_id,
          format: 'text',
        });
        const next = more
          ? `There is more: call read with since=${end}.`
          : `For what comes next, call read with since=${end}.`;
        return `${next}\n\n${clip(content, 'ask for fewer lines, or use since')}`;
      }),
  );

  server.registerTool(
    'screen',
    {
      description:
        "See the shared shell's screen as the person does, with the cursor. Use it for full-screen programs.",
      annotations: { readOnlyHint: true },
    },
    () =>
      answer(async ({ endpoint, shell_id }) => {
        const { lines, cursor, rows, cols } = await call(endpoint, 'ptyshell.screen', { shell_id });
        const place = `${rows} rows of ${cols}, cursor at row ${cursor.row}, column ${cursor.col} (from 0)`;
        return `${place}\n\n${clip(lines.join('\n').trimEnd(), 'the screen is very large')}`;
      }),
  );

  await server.connect(new StdioServerTransport());
  // A call that is still waiting must not keep the server alive after its client has gone.
  process.stdin.on('end', () => void server.close());
}
