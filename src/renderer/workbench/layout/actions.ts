// Opening panes, arranging them and moving among them.
import { clamp } from 'es-toolkit';
import { dividerBeside, type Edge, neighbour, panesOf, splitOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { currentTab, currentWorkspace, paneSelector } from '../current';
import { drawerHasKeyboard, goToPane, goToWorkspace, setDrawerFocused } from '../keyboard';
import { estimateSize } from '../terminal/estimate';
import type { Workbench } from '../workbench';
import { checkRoom } from './room';

/** How much of its split one "larger" or "smaller" gives a pane. */
const RESIZE_STEP = 0.1;

/** How much of the tab a divider crosses in one move. */
const DIVIDER_STEP = 0.04;

export async function newTab(workbench: Workbench, from: PaneState | undefined): Promise<void> {
  const size = estimateSize(workbench);
  await workbench.ask('panes.create', { view: 'term', from: from?.id, focus: true, ...size });
}

export async function split(workbench: Workbench, pane: PaneState, edge: Edge): Promise<void> {
  if (!checkRoom(workbench, pane.id, edge)) return;
  const share = edge === 'right' ? { width: 0.5, height: 1 } : { width: 1, height: 0.5 };
  const size = estimateSize(workbench, paneSelector(pane), share);
  const { id: from, connection } = pane;
  await workbench.ask('panes.create', { view: 'term', from, connection, edge, focus: true, ...size });
}

export async function toggleZoom(workbench: Workbench, pane: PaneState): Promise<void> {
  await workbench.client.call('panes.focus', { id: pane.id });
  const tab = currentTab(workbench.state.app);
  if (tab) await workbench.client.call('tabs.update', { id: tab.id, zoomed: !tab.zoomed });
}

/** Panes that need the person come before those with a result. From one that waits, it goes on to the next. */
export async function goToWaiting(from: Workbench, current: PaneState | undefined): Promise<void> {
  const rank = ({ status }: PaneState): number => (status === 'needs_input' ? 0 : 1);
  const hasResult = ({ status, shell }: PaneState): boolean =>
    (status === 'done' || status === 'failed') && (shell?.exitCode ?? null) === null;
  const waiting = from.all
    .filter(({ state }) => (state.machine?.state ?? 'connected') === 'connected')
    .flatMap((workbench) => Object.values(workbench.state.app.panes).map((pane) => ({ workbench, pane })))
    .filter(({ pane }) => pane.status === 'needs_input' || hasResult(pane))
    .sort((a, b) => rank(a.pane) - rank(b.pane) || a.pane.statusSinceMs - b.pane.statusSinceMs);
  const at = waiting.findIndex(({ workbench, pane }) => workbench === from && pane.id === current?.id);
  const { workbench, pane: next } = waiting[(at + 1) % waiting.length] ?? {};
  if (!workbench || !next) return;
  if (next.sharing?.secret || next.sharing?.agentKeptWaiting) {
    setDrawerFocused(workbench, next, true);
    workbench.act('panes.update', { id: next.id, drawer_open: true });
  }
  await goToPane(workbench, next.id);
}

/** An open drawer counts as a place between its pane and whatever is below. */
export async function focusToward(workbench: Workbench, pane: PaneState, edge: Edge): Promise<void> {
  const { state } = workbench;
  const inDrawer = drawerHasKeyboard(state, pane);
  if (pane.drawerOpen && (pane.shell || pane.provider) && edge === (inDrawer ? 'top' : 'bottom'))
    return setDrawerFocused(workbench, pane, !inDrawer);
  const tab = currentTab(state.app);
  await goToPane(workbench, (tab && neighbour(tab.layout, pane.id, edge)) ?? pane.id);
}

export function moveToward(workbench: Workbench, pane: PaneState, edge: Edge): void {
  const tab = currentTab(workbench.state.app);
  const target = tab && neighbour(tab.layout, pane.id, edge);
  if (target) workbench.act('panes.move', { id: pane.id, target });
}

export function resizePane(workbench: Workbench, pane: PaneState, direction: 1 | -1): void {
  const tab = currentTab(workbench.state.app);
  const found = tab && splitOf(tab.layout, pane.id);
  if (!found) return;
  const ratio = found.split.ratio + RESIZE_STEP * (found.isFirst ? direction : -direction);
  workbench.act('tabs.update', { id: tab.id, divider: { path: found.path, ratio: clamp(ratio, 0, 1) } });
}

export async function moveDivider(workbench: Workbench, pane: PaneState, toward: Edge): Promise<void> {
  const tab = currentTab(workbench.state.app);
  const sideways = toward === 'left' || toward === 'right';
  const divider = tab && dividerBeside(tab.layout, pane.id, sideways ? 'row' : 'column');
  if (!divider) return;
  const step = DIVIDER_STEP / divider.area[sideways ? 'width' : 'height'];
  const ratio = clamp(divider.ratio + (toward === 'left' || toward === 'top' ? -step : step), 0, 1);
  await workbench.ask('tabs.update', { id: tab.id, zoomed: false, divider: { path: divider.path, ratio } });
}

export async function focusNext(workbench: Workbench, pane: PaneState): Promise<void> {
  const tab = currentTab(workbench.state.app);
  const panes = tab ? panesOf(tab.layout) : [];
  await goToPane(workbench, panes[(panes.indexOf(pane.id) + 1) % panes.length] ?? pane.id);
}

/** Goes to the pane that the person was last in: in another tab, or else in this one if they have been in one. */
export async function goBack(workbench: Workbench, toOtherTab: boolean): Promise<void> {
  const { app, visited } = workbench.state;
  const tab = currentTab(app);
  const earlier = visited.filter((id) => app.panes[id] && id !== tab?.focused);
  const found = earlier.find((id) => (tab && panesOf(tab.layout).includes(id)) !== toOtherTab);
  const last = found ?? (toOtherTab ? undefined : earlier[0]);
  if (last) await goToPane(workbench, last);
}

/** A negative index counts from the last tab. */
export async function goToTab(workbench: Workbench, index: number): Promise<void> {
  const tab = currentWorkspace(workbench.state.app)?.tabs.at(index);
  if (tab) await goToPane(workbench, tab.focused);
}

export function stepTab(workbench: Workbench, step: number): Promise<void> {
  const { tabs = [], activeTab } = currentWorkspace(workbench.state.app) ?? {};
  return goToTab(workbench, (tabs.findIndex(({ id }) => id === activeTab) + step) % tabs.length);
}

/** Goes through every machine's, in the sidebar's order. */
export async function stepWorkspace(from: Workbench, step: number): Promise<void> {
  // A machine that has not been reached has no workspace, and is one stop.
  const all = from.all.flatMap((workbench) => {
    const { workspaces, activeWorkspace } = workbench.state.app;
    return (workspaces.length > 0 ? workspaces : [{ id: activeWorkspace }]).map(({ id }) => ({
      workbench,
      id,
    }));
  });
  const at = all.findIndex(
    ({ workbench, id }) => workbench === from && id === from.state.app.activeWorkspace,
  );
  const next = all.at((at + step) % all.length);
  if (next) await goToWorkspace(next.workbench, next.id);
}
