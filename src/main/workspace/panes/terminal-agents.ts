// What a terminal pane needs in order to run an agent in its own text interface. The agents layer supplies it.
import type { PaneId } from '@shared/ids';
import type { LaunchOptions } from '@shared/launch';
import type { KnownProvider } from '@shared/providers';
import type { Shell } from '../../terminal/shells/shell';

export interface LaunchRequest {
  /** The agent's first message. */
  prompt: string | undefined;
  /** The conversation to resume. A new one begins if the agent has not kept it. */
  conversationId: string | null;
  options: LaunchOptions;
  cwd: string;
}

export interface AgentLaunch {
  argv: string[];
  env: Record<string, string>;
  conversationId: string | null;
  /** It takes up an earlier conversation. */
  resumed: boolean;
  /** Where it must start, if that matters. */
  cwd: string | undefined;
  /** `note` hears which conversation the agent is in. */
  follow: (shell: Shell, note: (conversationId: string) => void) => void;
  /** What to start in its place, if it exited only because it could not restart itself. */
  successor(shell: Shell, code: number): AgentLaunch | undefined;
}

export interface TerminalAgents {
  launch(pane: PaneId, provider: KnownProvider, request: LaunchRequest): AgentLaunch;
  /** For an agent that is already running, as one in a durable shell is after a restart. */
  follower(pane: PaneId, provider: KnownProvider): AgentLaunch['follow'];
}
