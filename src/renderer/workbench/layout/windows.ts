// Showing a tab or a workspace in a window of its own. Every window lists them all, and has its own current ones.
import type { Tab, Workspace } from '@shared/state';
import { placeIn, placeText } from '../../client/place';
import { currentTab } from '../current';
import type { Workbench } from '../workbench';

export function newWindow({ client, state }: Workbench): Promise<void> {
  return client.desktop('openWindow', placeText(placeIn(state.app, client.machine)));
}

/** With no `tab`, the workspace moves. If this window was showing it, it goes back to what it showed before. */
export async function moveToWindow(workbench: Workbench, workspace: Workspace, tab?: Tab): Promise<void> {
  const { client, state } = workbench;
  const moved = tab ? [tab] : workspace.tabs;
  const others = [workspace, ...state.app.workspaces]
    .flatMap(({ tabs }) => tabs)
    .filter((other) => !moved.includes(other));
  const showing = tab ? currentTab(state.app) === tab : state.app.activeWorkspace === workspace.id;
  const last = state.visited.find((id) => others.some(({ focused }) => focused === id)) ?? others[0]?.focused;
  if (showing && state.onScreen && last) await client.call('panes.focus', { id: last });
  const pane = (tab ?? workspace.tabs.find(({ id }) => id === workspace.activeTab))?.focused;
  await client.desktop('openWindow', placeText({ machine: client.machine, workspace: workspace.id, pane }));
}

export function moveTabToWindow(
  workbench: Workbench,
  isIt: (tab: Tab) => boolean,
): Promise<void> | undefined {
  const workspace = workbench.state.app.workspaces.find(({ tabs }) => tabs.some(isIt));
  return workspace && moveToWindow(workbench, workspace, workspace.tabs.find(isIt));
}
