// Moving a row of the sidebar, by dragging or a step at a time.
import type { PaneId } from '@shared/ids';
import { panesIn, panesOf } from '@shared/layout';
import type { Workspace } from '@shared/state';
import type { DropTarget } from '../../ui/drag';
import type { Workbench } from '../workbench';
import { groupsOf, tabsAfterMove } from './groups';

const workspaceOf = ({ state }: Workbench, pane: PaneId): Workspace | undefined =>
  state.app.workspaces.find((workspace) => panesIn(workspace).includes(pane));

async function moveRow(workbench: Workbench, pane: PaneId, target: PaneId, after: boolean): Promise<void> {
  const { client } = workbench;
  const destination = workspaceOf(workbench, target);
  if (destination && !panesIn(destination).includes(pane))
    await client.call('panes.move', { id: pane, workspace_id: destination.id, focus: true });
  const workspace = workspaceOf(workbench, pane);
  if (!workspace) return;
  // The rows of one tab are in the order of its splits.
  if (workspace.tabs.some(({ layout }) => [pane, target].every((id) => panesOf(layout).includes(id)))) {
    await client.call('panes.move', { id: pane, target });
    return;
  }
  const order = tabsAfterMove(workspace, groupsOf(workbench.state.app, workspace), { pane, target, after });
  for (const [position, id] of order.entries())
    if (workspaceOf(workbench, pane)?.tabs[position]?.id !== id)
      await client.call('tabs.update', { id, position });
}

/** What moves a row one place up or down. Nothing at the end of its workspace. */
export function stepOf(workbench: Workbench, pane: PaneId, step: 1 | -1): (() => void) | undefined {
  const workspace = workspaceOf(workbench, pane);
  const groups = workspace ? groupsOf(workbench.state.app, workspace) : [];
  const index = groups.findIndex(({ panes }) => panes.includes(pane));
  const members = groups[index]?.panes.slice(1) ?? [];
  const target = members.includes(pane)
    ? members[members.indexOf(pane) + step]
    : groups[index + step]?.panes[0];
  return target && (() => void workbench.attempt(moveRow(workbench, pane, target, step > 0)));
}

/** The row under the pointer, as a place to drop another. */
export function rowTarget(
  workbench: Workbench,
  pane: PaneId,
  under: Element,
  y: number,
): DropTarget | undefined {
  const element = under.closest<HTMLElement>('[data-row]');
  const target = element?.dataset.row as PaneId | undefined;
  if (!element || !target) return undefined;
  const { top, height } = element.getBoundingClientRect();
  const after = y > top + height / 2;
  const drop = (): void =>
    void (target !== pane && workbench.attempt(moveRow(workbench, pane, target, after)));
  return { element, zone: after ? 'bottom' : 'top', drop };
}
