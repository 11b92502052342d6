import type { WorktreeSummary } from '@shared/api/worktrees';
import type { PaneState } from '@shared/state';
import { useUi } from '../../workbench/workbench';

/** The worktree that a pane is in. */
export function useWorktree({ id }: PaneState): WorktreeSummary | undefined {
  return useUi((state) => state.app.worktrees.find(({ block_ids }) => block_ids.includes(id)));
}
