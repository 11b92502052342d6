// What an agent says in a way of its own, where the protocol leaves room. The plain dialect is for any agent.
import { z } from 'zod';
import type { Call, Option } from './protocol';

export interface Dialect {
  /** What the agent calls itself in its handshake. */
  agentName: string;
  /** The command that logs the person in. */
  login?: string;
  /** It calls a command completed whatever its exit code, and does not say the code. */
  hidesFailures?: true;
  /** Which of Tandem's MCP tools a call is, if it can be told. `shown` stands in for arguments that were not given. */
  ownTool(call: Call): { name: string; input: Record<string, unknown>; shown?: string } | undefined;
  /** Whether a call starts a subagent. */
  delegates?(call: Call): boolean;
  /** Which of several ways to allow for good is Always. */
  always(options: Option[], call: Call): Option | undefined;
  thought(chunk: string): string;
  /** The mode that a chunk of text announces. */
  modeIn(chunk: string): string | undefined;
  /** What the person should know of a session that has just been opened. */
  warning?(mode: string | undefined, setMode: (id: string) => Promise<void>): Promise<string | undefined>;
}

/** The name that Tandem's MCP server is given. `tandem connect` uses it too, so an agent gets one server and not two. */
export const SERVER = 'tandem';

const PREFIXED = new RegExp(`^(?:mcp_{1,2})?${SERVER}(?:_{1,2}|[./])(\\w+)$`);
const Input = z.record(z.string(), z.unknown()).catch({});

export const plain: Dialect = {
  agentName: '',
  ownTool(call) {
    const name = PREFIXED.exec(call.name ?? call.title ?? '')?.[1];
    return name ? { name, input: Input.parse(call.rawInput) } : undefined;
  },
  always: ([first]) => first,
  thought: (chunk) => chunk,
  modeIn: () => undefined,
};
