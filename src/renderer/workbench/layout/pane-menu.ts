import type { CommandId } from '@shared/commands';
import { canOutliveQuit, parseConnection } from '@shared/connection';
import { panesIn, panesOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { hasAgent } from '../current';
import { commandItem, type MenuItem } from '../dialogs/ContextMenu';
import { panelItems } from '../panels/actions';
import type { Workbench } from '../workbench';

/** `moves` are the caller's own ways to move it. */
export function paneMenu(workbench: Workbench, pane: PaneState, moves: MenuItem[] = []): MenuItem[][] {
  const { os, workspaces } = workbench.state.app;
  const item = (command: CommandId, label?: string): MenuItem => ({
    ...commandItem(workbench, command, pane),
    ...(label && { label }),
  });
  const split = workspaces.some(({ tabs }) =>
    tabs.some(({ layout }) => !('pane' in layout) && panesOf(layout).includes(pane.id)),
  );
  // A conversation's own process cannot outlive Tandem.
  const part = pane.view === 'agent' ? ' Drawer' : '';
  const groups: (MenuItem | false)[][] = [
    [
      pane.interrupted && item('agent.continue', 'Continue'),
      pane.branch !== null && item('review.open'),
      (pane.finished !== null || pane.interrupted) && item('pane.dismiss', 'Dismiss'),
      !pane.unread && item('pane.markUnread'),
      item('pane.rename', 'Rename…'),
    ],
    [item('drawer.toggle', pane.drawerOpen ? 'Fold Drawer' : 'Open Drawer'), ...panelItems(workbench, pane)],
    [
      item('pane.splitRight'),
      item('pane.splitDown'),
      split && item('pane.zoom', 'Zoom or Unzoom'),
      ...moves,
      split && item('pane.moveToTab', 'Move to New Tab'),
      item('tab.toWindow', split ? 'Move Tab to New Window' : 'Move to New Window'),
      ...workspaces
        .filter((each) => !panesIn(each).includes(pane.id))
        .map(({ id, name }) => ({
          label: `Move to ${name}`,
          run: () => workbench.act('panes.move', { id: pane.id, workspace_id: id, focus: true }),
        })),
    ],
    [
      item('pane.private', pane.private ? 'Stop Being Private' : 'Make Private'),
      item('pane.teammate', pane.teammateIn ? 'End Teamwork' : 'Allow Teamwork'),
      !hasAgent(pane) &&
        item('pane.manager', pane.manager ? 'Stop It Managing Panes' : 'Let It Manage Panes…'),
      canOutliveQuit(os, parseConnection(pane.connection)) &&
        item('pane.durable', pane.durable ? `End${part} at Quit` : `Keep${part} Running After Quit`),
      item('connection.drawer', 'Drawer on a Host…'),
    ],
    [item('pane.close')],
  ];
  return groups.map((items) => items.filter((each) => each !== false));
}
