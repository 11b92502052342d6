// Extensions: managing them, and what carries their halves' calls.
import { z } from 'zod';
import { SystemText } from '../system-text';
import { type Declaration, Nothing } from './declare';
import { InPane } from './ptyshell';

export const ExtensionSummary = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string(),
  version: z.string(),
  bundled: z.boolean(),
  state: z.enum(['on', 'off', 'removed']).describe('Only a bundled one is still listed once it is removed'),
  error: z.string().optional().describe('What it threw, which turned it off'),
  has_client: z.boolean(),
  generation: z.int().describe('Differs each time that it is turned on'),
});
export type ExtensionSummary = z.infer<typeof ExtensionSummary>;

const ToolSummary = z.object({
  name: z.string(),
  description: z.string(),
  input: z.record(z.string(), z.unknown()).describe('A JSON Schema for an object'),
  extension: z.string(),
});
export type ToolSummary = z.infer<typeof ToolSummary>;

/** The MCP server's own tools, whose names no extension may take. */
export const BUILT_IN_TOOLS: readonly string[] = [
  ...'run wait input read screen connect'.split(' '),
  ...'list_panes commands search open_pane wait_for_pane close_pane'.split(' '),
  ...'start_job wait_for_job read_job write_job stop_job wait_for_tool'.split(' '),
  ...'list_services read_service control_service'.split(' '),
];

const Named = z.object({ name: z.string() });

export const extensionOperations = {
  'extensions.list': {
    route: 'GET /api/v1/extensions',
    summary: 'List the extensions',
    input: Nothing,
    output: z.object({ extensions: z.array(ExtensionSummary) }),
  },
  'extensions.install': {
    route: 'POST /api/v1/extensions',
    summary: "Copy an extension from a folder, and turn it on. It runs with the user's rights",
    input: z.object({ folder: SystemText }),
    output: ExtensionSummary,
    status: 201,
  },
  'extensions.switch': {
    route: 'PATCH /api/v1/extensions/:name',
    summary: 'Turn an extension on or off. Turning on a bundled one undoes its removal',
    input: Named.extend({ enabled: z.boolean() }),
    output: ExtensionSummary,
  },
  'extensions.remove': {
    route: 'DELETE /api/v1/extensions/:name',
    summary: 'Remove an extension',
    input: Named,
    output: Nothing,
  },
  'extensions.client': {
    route: 'GET /api/v1/extensions/:name/client',
    summary: "Read an extension's client half",
    internal: true,
    input: Named,
    output: z.object({ script: z.string(), styles: z.string() }),
  },
  'extensions.fail': {
    route: 'POST /api/v1/extensions/:name/failure',
    summary: 'Turn off an extension whose client half has thrown',
    internal: true,
    input: Named.extend({ generation: z.int(), error: z.string() }),
    output: Nothing,
  },
  'extensions.request': {
    route: 'POST /api/v1/extensions/:name/request',
    summary: "Call one of an extension's routes, as its client half does",
    internal: true,
    input: Named.extend({
      method: z.string(),
      path: z.string(),
      body: z.record(z.string(), z.unknown()).default({}),
    }),
    output: z.object({ result: z.unknown() }),
  },
  'tools.list': {
    route: 'GET /api/v1/agent-tools',
    summary: 'List the tools that extensions offer to agents',
    also: ['agent'],
    input: z.object({
      after: z.string().optional().describe('Wait until the revision is no longer this one'),
    }),
    output: z.object({ tools: z.array(ToolSummary), revision: z.string() }),
  },
  'tools.call': {
    route: 'POST /api/v1/agent-tools/:name',
    summary: "Call an extension's tool, and wait for its answer",
    also: ['agent'],
    input: InPane.extend({ name: z.string(), input: z.record(z.string(), z.unknown()).default({}) }),
    output: z.object({ text: z.string() }),
  },
} as const satisfies Record<string, Declaration>;
