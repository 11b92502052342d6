// Which machine, workspace, tabs and panes are the current ones. Each page has its own. The services have one too, on
// which operations act: that of the page where the person last was, which is called the leader.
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

/** Where the viewpoint names something that has gone, the state's own choice stands. */
export function seenFrom(
  state: Placed & { machines: readonly { id: MachineId }[] },
  from: Viewpoint,
): Placed {
  const [tabs, panes] = [new Set(from.tabs), new Set(from.panes)];
  return {
    activeMachine: state.machines.some(({ id }) => id === from.machine) ? from.machine : null,
    activeWorkspace: state.workspaces.some(({ id }) => id === from.workspace)
      ? from.workspace
      : state.activeWorkspace,
    workspaces: state.workspaces.map((workspace) => ({
      ...workspace,
      activeTab: workspace.tabs.find(({ id }) => tabs.has(id))?.id ?? workspace.activeTab,
      tabs: workspace.tabs.map((tab) => ({
        ...tab,
        focused: panesOf(tab.layout).find((pane) => panes.has(pane)) ?? tab.focused,
      })),
    })),
  };
}
