// What the phone page is sent: the part of the state that its grant lets it see.
import type { Grant } from './api/devices';
import type { InboxEvent } from './api/inbox';
import type { Check } from './api/worktrees';
import type { WorkspaceId } from './ids';
import type { PaneState } from './state';

export type WatchedPane = Pick<
  PaneState,
  | 'id'
  | 'view'
  | 'title'
  | 'cwd'
  | 'branch'
  | 'provider'
  | 'typedAgent'
  | 'waiting'
  | 'status'
  | 'statusSinceMs'
  | 'statusMessage'
  | 'finished'
  | 'words'
  | 'interrupted'
  | 'dormant'
  | 'changes'
  | 'approvals'
  | 'jobs'
  | 'statuses'
  | 'subagents'
  | 'shell'
  | 'sharedShell'
  | 'sharing'
> & {
  /** Those of its worktree. */
  checks: Pick<Check, 'name' | 'state'>[];
  /** As `sharing`, for a terminal's own shell. */
  terminalSharing: PaneState['sharing'];
};

/** Where a page keeps its device's token, in its origin's storage. */
export const TOKEN_KEY = 'tandem.token';

export interface ViewerState {
  grant: Grant;
  hostname: string;
  home: string;
  /** How many tool instances it may open. */
  toolInstances: number;
  /** Those that have a pane which it may see. */
  workspaces: { id: WorkspaceId; name: string; panes: WatchedPane[] }[];
  /** Of those panes, newest first. */
  inbox: InboxEvent[];
}
