// Gemini CLI's dialect. It sends no tool's name or arguments, so they are read from the titles that it writes.
// Nor does it send its own commands' exit codes.
import { z } from 'zod';
import { messageOf } from '@shared/errors';
import { type Dialect, SERVER } from '../acp/dialect';
import type { Call } from '../acp/protocol';

/** Only a request for permission has this. */
const McpTool = z
  .object({ 'gemini-cli': z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) }) })
  .transform((meta) => meta['gemini-cli'].mcp);
/** An MCP call's title is its `command` if it has one, or else one of these. */
const WITH_ARGUMENTS = /^(\w+)\((\w+: .*)\)$/s;
const WITHOUT_ARGUMENTS = new RegExp(`^(\\w+) \\(${SERVER} MCP Server\\)$`);
/** How Tandem's `run` and `wait` answer. */
const STATE = /^(?:.+\n)?state: \w+(?:, \w+: .*)?$/m;
const UNTRUSTED =
  'Gemini CLI does not trust this folder, so it cannot use the shared shell. To change that, run gemini here, trust the folder, and open a new conversation.';

function ownName({ _meta, kind, title = '', output = '' }: Call): string | undefined {
  const { data: named } = McpTool.safeParse(_meta);
  if (named) return named.server_name === SERVER ? named.tool_name : undefined;
  if (kind !== 'other') return undefined;
  const bare = WITHOUT_ARGUMENTS.exec(title)?.[1];
  if (bare || STATE.exec(output)?.index !== 0) return bare;
  return WITH_ARGUMENTS.exec(title)?.[1] ?? 'run';
}

export const dialect: Dialect = {
  agentName: 'gemini-cli',
  login: 'gemini',
  logsInBy: (method) => method !== 'gateway',
  hidesFailures: true,
  ownTool(call) {
    const name = ownName(call);
    if (!name) return undefined;
    const { title = '', note } = call;
    const shown = name === 'run' ? note : WITH_ARGUMENTS.exec(title)?.[2];
    const pane = /(?:^\[?|, )pane: ([^,\]]+)/.exec(shown ?? '')?.[1];
    return { name, input: { ...(name === 'run' && { command: title }), ...(pane && { pane }) }, shown };
  },
  delegates: ({ title = '' }) => title.startsWith('Delegating to agent '),
  // One command in the shared shell takes several of Tandem's tools. Of another server's, only the one is allowed.
  always: (options, call) =>
    options.find(({ optionId }) => optionId === 'proceed_always_tool' && !ownName(call)) ?? options[0],
  // Each chunk is a whole thought under a bold heading, which may be empty.
  thought: (chunk) => `${chunk.replace(/^\*{4}\n/, '')}\n\n`,
  modeIn: (chunk) => /^\[MODE_UPDATE\] (\w+)$/.exec(chunk)?.[1],
  // In a folder that it does not trust it converses, but starts no MCP server. The only sign of that is its refusal
  // of a mode that asks less, so one is tried, and undone, before the model has been sent anything.
  async warning(mode, setMode) {
    if (mode !== 'default') return undefined;
    try {
      await setMode('autoEdit');
    } catch (refusal) {
      return messageOf(refusal).includes('untrusted folder') ? UNTRUSTED : undefined;
    }
    await setMode(mode);
    return undefined;
  },
};
