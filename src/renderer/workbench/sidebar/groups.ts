// The order of a workspace's rows: that of its tabs, with each worktree's panes together under its agent.
import { sortBy, uniq } from 'es-toolkit';
import type { PaneId, TabId } from '@shared/ids';
import { panesIn, panesOf } from '@shared/layout';
import type { AppState, Workspace } from '@shared/state';
import { hasAgent } from '../current';

export interface Group {
  worktree: string | undefined;
  panes: PaneId[];
}

export function groupsOf(
  { panes, worktrees }: Pick<AppState, 'panes' | 'worktrees'>,
  workspace: Workspace,
): Group[] {
  const worktreeOf = new Map(worktrees.flatMap(({ id, block_ids }) => block_ids.map((pane) => [pane, id])));
  const groups = Map.groupBy(panesIn(workspace), (pane) => worktreeOf.get(pane) ?? pane);
  return [...groups].map(([key, members]) => ({
    worktree: key in panes ? undefined : key,
    panes: sortBy(
      members.map((id) => ({ id })),
      [({ id }) => (panes[id] && hasAgent(panes[id]) ? 0 : 1)],
    ).map(({ id }) => id),
  }));
}

/**
 * The order of tabs that puts one row before or after another. A row takes its tab along, and all of its worktree's
 * tabs when it passes another group.
 */
export function tabsAfterMove(
  workspace: Workspace,
  groups: readonly Group[],
  { pane, target, after }: { pane: PaneId; target: PaneId; after: boolean },
): TabId[] {
  const [from, to] = [pane, target].map((id) => groups.find(({ panes }) => panes.includes(id)));
  const tabsOf = (panes: readonly PaneId[]): TabId[] =>
    workspace.tabs
      .filter(({ layout }) => panesOf(layout).some((id) => panes.includes(id)))
      .map(({ id }) => id);
  const moving = tabsOf(from === to ? [pane] : (from?.panes ?? []));
  const shown = uniq(groups.flatMap(({ panes }) => panes.flatMap((id) => tabsOf([id]))));
  const staying = shown.filter((id) => !moving.includes(id));
  const marks = tabsOf(from === to ? [target] : (to?.panes ?? []))
    .map((id) => staying.indexOf(id))
    .filter((index) => index >= 0);
  if (marks.length === 0) return workspace.tabs.map(({ id }) => id);
  return staying.toSpliced(after ? Math.max(...marks) + 1 : Math.min(...marks), 0, ...moving);
}
