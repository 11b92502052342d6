import type { MouseEvent } from 'react';
import type { CommandId } from '@shared/commands';
import { canBeDurable, parseConnection } from '@shared/connection';
import { panesIn } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { commandItem, type MenuItem, openContextMenu } from '../dialogs/ContextMenu';
import { panelItems } from '../panels/actions';
import type { Workbench } from '../workbench';

export function openPaneMenu(workbench: Workbench, event: MouseEvent, pane: PaneState): void {
  const item = (command: CommandId): MenuItem => commandItem(workbench, command, pane);
  const elsewhere = workbench.state.app.workspaces.filter((each) => !panesIn(each).includes(pane.id));
  openContextMenu(workbench, event, [
    [
      item('pane.rename'),
      { ...item('pane.private'), label: pane.private ? 'Stop Being Private' : 'Make Private' },
      { ...item('pane.teammate'), label: pane.teammateIn ? 'End Teamwork' : 'Allow Teamwork' },
      ...(canBeDurable(workbench.state.app.os, pane.view, parseConnection(pane.connection))
        ? [{ ...item('pane.durable'), label: pane.durable ? 'End at Quit' : 'Keep Running After Quit' }]
        : []),
      item('connection.drawer'),
    ],
    [item('pane.splitRight'), item('pane.splitDown'), item('pane.zoom')],
    pane.branch === null ? [] : [item('review.open')],
    panelItems(workbench, pane),
    [
      item('pane.moveToTab'),
      ...elsewhere.map(({ id, name }) => ({
        label: `Move to ${name}`,
        run: () => workbench.act('panes.move', { id: pane.id, workspace_id: id, focus: true }),
      })),
    ],
    [item('pane.close')],
  ]);
}
