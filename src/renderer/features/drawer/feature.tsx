import { LOCAL } from '@shared/connection';
import type { PaneState } from '@shared/state';
import { claimSharedShell, enterDrawer } from '../../workbench/terminal/shared-shell';
import { type Feature, onPane, type Workbench } from '../../workbench/workbench';
import { Drawer } from './Drawer';
import { DrawerChip } from './DrawerChip';
import { Guards } from './Guards';

async function toggleDrawer(workbench: Workbench, pane: PaneState): Promise<void> {
  if (pane.drawerOpen) await workbench.client.call('panes.update', { id: pane.id, drawer_open: false });
  else await enterDrawer(workbench, pane);
}

async function toggleTakeOver(workbench: Workbench, pane: PaneState): Promise<void> {
  const id = pane.sharedShell?.id ?? (await claimSharedShell(workbench, pane)).shell_id;
  if (pane.sharedShell?.takenOver) {
    await workbench.client.call('shells.handBack', { id });
    return;
  }
  await workbench.client.call('shells.takeOver', { id });
  await enterDrawer(workbench, pane);
}

export const drawer = {
  commands: { 'drawer.toggle': onPane(toggleDrawer), 'drawer.takeOver': onPane(toggleTakeOver) },
  outlets: {
    drawer: Drawer,
    paneButtons: DrawerChip,
    paneBadges: ({ pane: { shell, openedBy } }) =>
      shell?.connection === LOCAL && (openedBy || shell.guards.length > 0) && <Guards shell={shell} />,
  },
} satisfies Feature;
