// The workbench's own commands, which it registers as a feature would.
import { flushSync } from 'react-dom';
import { panesOf } from '@shared/layout';
import { closePane, closeTab, closeWorkspace, quit } from '../closing/actions';
import { currentTab, currentWorkspace, localFolder } from '../current';
import { Palette } from '../palette/Palette';
import { focusNextPanel, loadArrangements } from '../panels/actions';
import { type Action, type Feature, onPane, type Workbench } from '../workbench';
import {
  focusNext,
  focusToward,
  goBack,
  moveDivider,
  goToTab,
  goToWaiting,
  moveToward,
  newTab,
  resizePane,
  split,
  stepTab,
  stepWorkspace,
  toggleZoom,
} from './actions';
import { renamePane, renameTab } from './RenameDialog';
import { moveTabToWindow, moveToWindow, newWindow } from './windows';
import { WorkspaceDialog } from './WorkspaceDialog';

function onCurrent<T>(
  find: (app: Workbench['state']['app']) => T | undefined,
  action: (workbench: Workbench, it: T) => unknown,
): Action {
  return (workbench) => {
    const it = find(workbench.state.app);
    return it && action(workbench, it);
  };
}

function focusSidebar(workbench: Workbench): void {
  flushSync(() => workbench.set({ sidebarOpen: true }));
  [...document.querySelectorAll<HTMLElement>('.sidebar [aria-current="true"]')].at(-1)?.focus();
}

export const layout = {
  start: loadArrangements,
  commands: {
    'tab.new': newTab,
    'workspace.new': (workbench, pane) =>
      workbench.set({ dialog: <WorkspaceDialog suggested={localFolder(pane)} /> }),
    'pane.reopen': (workbench) => workbench.ask('panes.reopen', {}),
    'tab.rename': onCurrent(currentTab, renameTab),
    'tab.close': onCurrent(currentTab, closeTab),
    'workspace.edit': onCurrent(currentWorkspace, (workbench, workspace) =>
      workbench.set({ dialog: <WorkspaceDialog workspace={workspace} /> }),
    ),
    'workspace.close': onCurrent(currentWorkspace, closeWorkspace),

    'window.new': newWindow,
    'tab.toWindow': onPane((workbench, { id }) =>
      moveTabToWindow(workbench, (tab) => panesOf(tab.layout).includes(id)),
    ),
    'workspace.toWindow': onCurrent(currentWorkspace, moveToWindow),

    'app.quit': quit,

    'palette.open': (workbench) => workbench.set({ dialog: <Palette /> }),
    'sidebar.toggle': (workbench) => workbench.set({ sidebarOpen: !workbench.state.sidebarOpen }),
    'window.reload': () => location.reload(),

    'pane.splitRight': onPane((workbench, pane) => split(workbench, pane, 'right')),
    'pane.splitDown': onPane((workbench, pane) => split(workbench, pane, 'bottom')),
    'pane.zoom': onPane(toggleZoom),
    'panel.focus': onPane(focusNextPanel),
    'pane.moveLeft': onPane((workbench, pane) => moveToward(workbench, pane, 'left')),
    'pane.moveRight': onPane((workbench, pane) => moveToward(workbench, pane, 'right')),
    'pane.moveUp': onPane((workbench, pane) => moveToward(workbench, pane, 'top')),
    'pane.moveDown': onPane((workbench, pane) => moveToward(workbench, pane, 'bottom')),
    'pane.moveToTab': onPane((workbench, { id }) => workbench.act('panes.move', { id, focus: true })),
    'pane.grow': onPane((workbench, pane) => resizePane(workbench, pane, 1)),
    'pane.shrink': onPane((workbench, pane) => resizePane(workbench, pane, -1)),
    'pane.resizeLeft': onPane((workbench, pane) => moveDivider(workbench, pane, 'left')),
    'pane.resizeRight': onPane((workbench, pane) => moveDivider(workbench, pane, 'right')),
    'pane.resizeUp': onPane((workbench, pane) => moveDivider(workbench, pane, 'top')),
    'pane.resizeDown': onPane((workbench, pane) => moveDivider(workbench, pane, 'bottom')),
    'tab.equalise': onCurrent(currentTab, (workbench, { id }) =>
      workbench.act('tabs.update', { id, equalise: true }),
    ),
    'pane.rename': onPane(renamePane),
    'pane.private': onPane((workbench, pane) =>
      workbench.act('panes.update', { id: pane.id, private: !pane.private }),
    ),
    'pane.restart': onPane((workbench, { id }) => workbench.act('panes.restart', { id })),
    'pane.runAgain': onPane((workbench, { id }) => workbench.act('panes.offer', { id, accept: true })),
    'pane.markUnread': onPane((workbench, { id }) => workbench.act('panes.mark', { id, as: 'unread' })),
    'pane.dismiss': onPane((workbench, { id }) => workbench.act('panes.mark', { id, as: 'dismissed' })),
    'pane.close': onPane(closePane),

    'focus.waiting': goToWaiting,
    'focus.left': onPane((workbench, pane) => focusToward(workbench, pane, 'left')),
    'focus.right': onPane((workbench, pane) => focusToward(workbench, pane, 'right')),
    'focus.up': onPane((workbench, pane) => focusToward(workbench, pane, 'top')),
    'focus.down': onPane((workbench, pane) => focusToward(workbench, pane, 'bottom')),
    'focus.next': onPane(focusNext),
    'focus.last': (workbench) => goBack(workbench, false),
    'tab.back': (workbench) => goBack(workbench, true),
    'focus.sidebar': focusSidebar,
    'tab.next': (workbench) => stepTab(workbench, 1),
    'tab.previous': (workbench) => stepTab(workbench, -1),
    'tab.1': (workbench) => goToTab(workbench, 0),
    'tab.2': (workbench) => goToTab(workbench, 1),
    'tab.3': (workbench) => goToTab(workbench, 2),
    'tab.4': (workbench) => goToTab(workbench, 3),
    'tab.5': (workbench) => goToTab(workbench, 4),
    'tab.last': (workbench) => goToTab(workbench, -1),
    'workspace.next': (workbench) => stepWorkspace(workbench, 1),
    'workspace.previous': (workbench) => stepWorkspace(workbench, -1),
  },
} satisfies Feature;
