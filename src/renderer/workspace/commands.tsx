// What each of the workspace's commands does.
import type { WORKSPACE_COMMANDS } from '@shared/commands/workspace';
import { onPane } from '../commands/action';
import { PairDialog } from '../devices/PairDialog';
import { toggleDrawer, toggleTakeOver } from '../drawer/actions';
import type { Action } from '../workbench';
import { newTab, split, stepTab } from './actions';

export const workspaceActions: Record<keyof typeof WORKSPACE_COMMANDS, Action> = {
  'tab.new': newTab,
  'phone.pair': (workbench) => workbench.set({ dialog: <PairDialog /> }),
  'app.quit': (workbench) => workbench.client.desktop('quit'),
  'sidebar.toggle': (workbench) => workbench.set({ sidebarOpen: !workbench.state.sidebarOpen }),
  'pane.splitRight': onPane((workbench, pane) => split(workbench, pane, 'right')),
  'pane.splitDown': onPane((workbench, pane) => split(workbench, pane, 'bottom')),
  'drawer.toggle': onPane(toggleDrawer),
  'drawer.takeOver': onPane(toggleTakeOver),
  'pane.close': onPane((workbench, { id }) => workbench.act('panes.close', { id })),
  'tab.next': (workbench) => stepTab(workbench, 1),
  'tab.previous': (workbench) => stepTab(workbench, -1),
};
