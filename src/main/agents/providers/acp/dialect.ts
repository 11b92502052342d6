// What an agent says in a way of its own, where the protocol leaves room. The plain dialect is for any agent.
import type { Card } from '../../cards/tandem-tools';
import { Arguments } from '../lenient';
import type { Call, Option } from './protocol';

export interface Dialect {
  /** What the agent calls itself in its handshake. */
  agentName: string;
  /** The command that logs the person in. */
  login?: string;
  /** Whether one of its ways to log in works without a terminal, and without anything more from the person. */
  logsInBy?(method: string): boolean;
  /** Its own id for each mode that Tandem knows by another. */
  modeIds?: Readonly<Record<string, string>>;
  /** Its arguments have the chosen model, so it is not asked to switch as it starts. */
  takesModelAtLaunch?: true;
  /** It may ask for permission before it has sent the call's arguments, which the person must see. */
  sendsArgumentsLate?: true;
  /** It keeps a message whose request failed, so that message must not be sent again. */
  keepsFailed?: true;
  /** The tokens at a turn's end are those of its whole run, or only of the turn's last request. */
  countsTokens?: 'run' | 'request';
  /** What a chunk of text is, if the agent wrote it and not the model. An empty notice is not shown. */
  aside?(chunk: string): { notice: string } | { error: string } | undefined;
  /** How a command ended, if the agent says so in a way of its own. */
  commandEnd?(call: Call): { exitCode: number; output: string } | undefined;
  /** What to change in the card that the protocol's own fields give. */
  refine?(call: Call, card: Card): Partial<Card> | undefined;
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

const PREFIXED = new RegExp(`^(?:mcp_{1,2})?${SERVER}(?:_{1,2}|[./-])(\\w+)$`);

export const plain: Dialect = {
  agentName: '',
  ownTool(call) {
    const name = PREFIXED.exec(call.name ?? call.firstTitle ?? '')?.[1];
    return name ? { name, input: Arguments.parse(call.rawInput) } : undefined;
  },
  always: ([first]) => first,
  thought: (chunk) => chunk,
  modeIn: () => undefined,
};
