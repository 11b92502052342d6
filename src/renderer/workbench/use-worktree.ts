import type { WorktreeSummary } from '@shared/api/worktrees';
import type { PaneId } from '@shared/ids';
import type { AppState, PaneState } from '@shared/state';
import { estimateSize } from './terminal/estimate';
import { useUi, type Workbench } from './workbench';

/** The worktree that a pane is in. */
export const worktreeOf = ({ worktrees }: AppState, { id }: PaneState): WorktreeSummary | undefined =>
  worktrees.find(({ block_ids }) => block_ids.includes(id));

export const useWorktree = (pane: PaneState): WorktreeSummary | undefined =>
  useUi(({ app }) => worktreeOf(app, pane));

/** A worktree's first pane. A shell is opened in one that has none. */
export async function paneIn(
  workbench: Workbench,
  { id, block_ids: [first], workspace_id }: WorktreeSummary,
): Promise<PaneId> {
  const request = { view: 'term', worktree_id: id, workspace_id, ...estimateSize(workbench) } as const;
  return first ?? (await workbench.client.call('panes.create', request)).block_id;
}
