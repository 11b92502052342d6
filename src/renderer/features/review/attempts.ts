import type { WorktreeSummary } from '@shared/api/worktrees';
import type { AppState } from '@shared/state';

/** The worktrees that were given the same task, with this one among them. */
export function attemptsWith(
  { worktrees }: AppState,
  { id, effort: { task }, repository }: WorktreeSummary,
): WorktreeSummary[] {
  return worktrees.filter(
    (other) =>
      other.id === id ||
      (task !== undefined && other.effort.task === task && other.repository === repository),
  );
}
