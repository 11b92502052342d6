// Which machine, workspace, tabs and panes are the current ones. Each page has its own. The services have one too, on
// which operations act: that of the page where the person last was, which is called the leader.
import { minBy } from 'es-toolkit';
import type { MachineId, PaneId, TabId, WorkspaceId } from './ids';
import { panesOf } from './layout';
import type { AppState } from './state';

type Placed = Pick<AppState, 'workspaces' | 'activeWorkspace' | 'activeMachine'>;

export interface Viewpoint {
  machine: MachineId | null;
  workspace: WorkspaceId;
  /** Each workspace's current tab, and each tab's focused pane. */
  tabs: TabId[];
  panes: PaneId[];
}

export function viewpointOf({ workspaces, activeWorkspace, activeMachine }: Placed): Viewpoint {
  return {
    machine: activeMachine,
    workspace: activeWorkspace,
    tabs: workspaces.flatMap(({ activeTab }) => activeTab ?? []),
    panes: workspaces.flatMap(({ tabs }) => tabs.map(({ focused }) => focused)),
  };
}

/** What must be current for a pane to be. */
export function viewpointAt({ workspaces }: Placed, pane: PaneId): Partial<Viewpoint> {
  for (const { id, tabs } of workspaces) {
    const tab = tabs.find(({ layout }) => panesOf(layout).includes(pane));
    if (tab) return { workspace: id, tabs: [tab.id], panes: [pane] };
  }
  return {};
}

/** Of some ids, the result gives the one that comes first in `wanted`. */
function chooser<Id>(wanted: readonly Id[]): (among: readonly Id[]) => Id | undefined {
  const places = new Map(wanted.map((id, place) => [id, place] as const).reverse());
  return (among) =>
    minBy(
      among.filter((id) => places.has(id)),
      (id) => places.get(id) ?? 0,
    );
}

/** Where the viewpoint names what has gone, the state's own choice stands. */
export function seenFrom(
  state: Placed & { machines: readonly { id: MachineId }[] },
  from: Viewpoint,
): Placed {
  const [tabs, panes] = [chooser(from.tabs), chooser(from.panes)];
  return {
    activeMachine: state.machines.some(({ id }) => id === from.machine) ? from.machine : null,
    activeWorkspace: state.workspaces.some(({ id }) => id === from.workspace)
      ? from.workspace
      : state.activeWorkspace,
    workspaces: state.workspaces.map((workspace) => ({
      ...workspace,
      activeTab: tabs(workspace.tabs.map(({ id }) => id)) ?? workspace.activeTab,
      tabs: workspace.tabs.map((tab) => ({
        ...tab,
        focused: panes(panesOf(tab.layout)) ?? tab.focused,
      })),
    })),
  };
}
