// What each command does.
import type { CommandId } from '@shared/commands';
import type { PaneState } from '@shared/state';
import { toggleDrawer, toggleTakeOver } from '../drawer/actions';
import type { Workbench } from '../workbench';
import { newTab, split, stepTab } from '../workspace/actions';
import { currentPane } from '../workspace/current';

/** `pane` is the one that the command is about: the focused one, unless it came from another pane's button. */
type Action = (workbench: Workbench, pane: PaneState | undefined) => unknown;

const onPane =
  (action: (workbench: Workbench, pane: PaneState) => unknown): Action =>
  (workbench, pane) =>
    pane && action(workbench, pane);

const ACTIONS: Record<CommandId, Action> = {
  'tab.new': newTab,
  'phone.pair': (workbench) => workbench.set({ dialog: { name: 'pair' } }),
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

export function runCommand(
  workbench: Workbench,
  id: CommandId,
  pane = currentPane(workbench.state.app),
): void {
  void workbench.attempt(Promise.resolve(ACTIONS[id](workbench, pane)));
}
