// What is on screen, and what has the keyboard.
import { LOCAL } from '@shared/connection';
import type { AppState, PaneState, ShellState, Tab, Workspace } from '@shared/state';
import { underHome } from '@shared/wording';
import type { TerminalView } from '../terminal/terminal-view';
import type { UiState, Workbench } from './workbench';

export function currentWorkspace(app: AppState): Workspace | undefined {
  return app.workspaces.find(({ id }) => id === app.activeWorkspace);
}

export function currentTab(app: AppState): Tab | undefined {
  const workspace = currentWorkspace(app);
  return workspace?.tabs.find(({ id }) => id === workspace.activeTab);
}

export function currentPane(app: AppState): PaneState | undefined {
  const tab = currentTab(app);
  return tab && app.panes[tab.focused];
}

export function drawerHasKeyboard({ drawerFocused }: UiState, pane: PaneState): boolean {
  return pane.drawerOpen && (drawerFocused[pane.id] ?? (pane.view === 'agent' && pane.provider === null));
}

export function setDrawerFocused(workbench: Workbench, pane: PaneState, focused: boolean): void {
  const { drawerFocused } = workbench.state;
  if (drawerFocused[pane.id] !== focused)
    workbench.set({ drawerFocused: { ...drawerFocused, [pane.id]: focused } });
}

export function currentShell(state: UiState): ShellState | undefined {
  const pane = currentPane(state.app);
  return (pane && (drawerHasKeyboard(state, pane) ? pane.sharedShell : pane.shell)) ?? undefined;
}

export function currentView({ state, views }: Workbench): TerminalView | undefined {
  const shell = currentShell(state);
  return shell && views.get(shell.id);
}

export const converses = (pane: PaneState): boolean => pane.view === 'agent' && pane.provider !== null;

/** The pane whose composer should have the keyboard, if any. */
export function currentConversation(state: UiState): PaneState | undefined {
  const pane = currentPane(state.app);
  return pane && converses(pane) && !drawerHasKeyboard(state, pane) ? pane : undefined;
}

export function currentComposer({ state }: Workbench): HTMLTextAreaElement | null {
  const pane = currentConversation(state);
  return pane ? document.querySelector(`${paneSelector(pane)} .composer-text`) : null;
}

/** What has the keyboard in the composer's place, in voice mode. */
export function currentVoiceView({ state }: Workbench): HTMLElement | null {
  const pane = currentConversation(state);
  return pane ? document.querySelector(`${paneSelector(pane)} .voice`) : null;
}

export const paneSelector = (pane: PaneState): string => `[data-pane="${CSS.escape(pane.id)}"]`;

export function shortPath({ home }: AppState, path: string): string {
  return underHome(home, path);
}

/** This machine's home says nothing about another's. */
export function paneFolder(app: AppState, { connection, cwd }: PaneState): string {
  return connection === LOCAL ? shortPath(app, cwd) : cwd;
}
