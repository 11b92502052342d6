// What a page shows, as it stands after the # of its address. That is how it outlasts a reload or a restart, and how a
// new window is told it.
import type { MachineId, PaneId, WorkspaceId } from '@shared/ids';
import type { AppState } from '@shared/state';

export interface Place {
  machine?: MachineId | undefined;
  workspace?: WorkspaceId | undefined;
  pane?: PaneId | undefined;
}

export function placeIn({ workspaces, activeWorkspace }: AppState, machine: MachineId | undefined): Place {
  const workspace = workspaces.find(({ id }) => id === activeWorkspace);
  const pane = workspace?.tabs.find(({ id }) => id === workspace.activeTab)?.focused;
  return { machine, workspace: workspace?.id, pane };
}

export const placeText = (place: Place): string =>
  new URLSearchParams(
    Object.entries(place).filter((entry): entry is [string, string] => entry[1]),
  ).toString();

/** Nothing for a page that was opened with none. */
export function placeInAddress(): Place | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  return fields.has('workspace') || fields.has('machine') ? Object.fromEntries(fields) : undefined;
}
