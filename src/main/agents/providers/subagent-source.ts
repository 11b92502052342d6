// What Tandem needs of anything that runs subagents. Providers and child conversations give what an extension gives.
import type { SubagentSource, SubagentState } from 'tandem-extension';

/** What the person can do to a subagent. A rejection's message is shown to them. */
export type SubagentControls = Pick<SubagentSource, 'stop' | 'messages'>;

export interface SubagentEnd {
  state: SubagentState;
  /** Why it failed, or else its answer, which is left out if its last step is already one. */
  text?: string;
}
