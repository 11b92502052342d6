// Reading the state: what is on screen, and where a pane is.
import { LOCAL } from '@shared/connection';
import type { ShellId } from '@shared/ids';
import type { AppState, PaneState, Tab, Workspace } from '@shared/state';
import { type Theme, THEMES } from '@shared/themes';
import { underHome } from '@shared/wording';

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

export const isConversation = (pane: PaneState): boolean => pane.view === 'agent' && pane.provider !== null;

export const hasAgent = (pane: PaneState): boolean => pane.view === 'agent' || pane.provider !== null;

/** The person has marked it, or has not seen its latest result. */
export const isUnread = ({ inbox }: AppState, { id, unread }: PaneState): boolean =>
  unread || inbox.some(({ block_id, read, waiting }) => block_id === id && !read && !waiting);

/** The other machines' stages are hidden, and their panes may have the same ids. */
export const STAGE = '.stage:not([hidden])';

export const paneSelector = (pane: PaneState): string => `${STAGE} [data-pane="${CSS.escape(pane.id)}"]`;

export function shortPath({ home }: AppState, path: string): string {
  return underHome(home, path);
}

/** Only a local folder is shortened with `~`, since another machine's home is not known. */
export function paneFolder(app: AppState, { connection, cwd }: PaneState): string {
  return connection === LOCAL ? shortPath(app, cwd) : cwd;
}

/** The pane's directory, unless that is on another machine. */
export const localFolder = (pane: PaneState | undefined): string | undefined =>
  pane?.connection === LOCAL ? pane.cwd : undefined;

/** The pane that has this shell as its own or its shared one. A private shell is neither. */
export function paneWithShell(app: AppState, id: ShellId): PaneState | undefined {
  return Object.values(app.panes).find((pane) => pane.shell?.id === id || pane.sharedShell?.id === id);
}

export function currentTheme({ app, systemDark }: { app: AppState; systemDark: boolean }): Theme {
  const { values } = app.settings;
  const dark = values['theme.mode'] === 'system' ? systemDark : values['theme.mode'] === 'dark';
  return THEMES[values[dark ? 'theme.dark' : 'theme.light']];
}
