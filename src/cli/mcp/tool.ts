// How one of Tandem's tools is declared to the MCP server. Every tool answers in text.
import type { McpServer, RegisteredTool } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { z } from 'zod';

/** Some text, or its lines, of which the empty ones are left out. */
export type Answer = string | (string | null | undefined)[];

interface Tool<Input> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  readOnly?: true;
  run(this: void, input: Input, signal: AbortSignal): Promise<Answer>;
}

export function addTool<Input>(server: McpServer, tool: Tool<Input>): RegisteredTool {
  const { name, description, input, readOnly, run } = tool;
  const config = { description, inputSchema: input, annotations: readOnly && { readOnlyHint: true } };
  return server.registerTool(name, config, async (fields, { signal }) => {
    const lines = [await run(fields, signal)].flat();
    return { content: [{ type: 'text', text: lines.filter(Boolean).join('\n') }] };
  });
}
