import type { Output } from '@shared/api';
import type { PaneState } from '@shared/state';
import { estimateSize } from '../terminal/estimate';
import type { Workbench } from '../workbench';
import { paneSelector, setDrawerFocused } from '../workspace/current';

export function claimSharedShell(workbench: Workbench, pane: PaneState): Promise<Output<'panes.drawer'>> {
  const size = estimateSize(workbench, paneSelector(pane), { width: 1, height: pane.drawerRatio });
  return workbench.client.call('panes.drawer', { id: pane.id, ...size });
}

/** Opens the drawer and gives it the keyboard. */
async function enterDrawer(workbench: Workbench, pane: PaneState): Promise<void> {
  setDrawerFocused(workbench, pane, true);
  await Promise.all([
    workbench.client.call('panes.update', { id: pane.id, drawer_open: true }),
    workbench.client.call('panes.focus', { id: pane.id }),
  ]);
}

export async function toggleDrawer(workbench: Workbench, pane: PaneState): Promise<void> {
  if (pane.drawerOpen) await workbench.client.call('panes.update', { id: pane.id, drawer_open: false });
  else await enterDrawer(workbench, pane);
}

export async function toggleTakeOver(workbench: Workbench, pane: PaneState): Promise<void> {
  const id = pane.sharedShell?.id ?? (await claimSharedShell(workbench, pane)).shell_id;
  if (pane.sharedShell?.takenOver) {
    await workbench.client.call('shells.handBack', { id });
    return;
  }
  await workbench.client.call('shells.takeOver', { id });
  await enterDrawer(workbench, pane);
}
