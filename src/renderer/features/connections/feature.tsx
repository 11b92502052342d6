import { LOCAL } from '@shared/connection';
import type { PaneState } from '@shared/state';
import { SettingsDialog } from '../../workbench/settings/SettingsDialog';
import { estimateSize } from '../../workbench/terminal/estimate';
import { enterDrawer } from '../../workbench/terminal/shared-shell';
import { type Feature, onPane, type Workbench } from '../../workbench/workbench';
import { ConnectionPicker } from './ConnectionPicker';
import { Consents } from './Consents';
import { ToolInstances } from './ToolInstances';

function pickForTab(workbench: Workbench): void {
  const open = (connection: string): Promise<unknown> => {
    const size = estimateSize(workbench);
    return workbench.client.call('panes.create', { view: 'term', connection, focus: true, ...size });
  };
  workbench.set({ dialog: <ConnectionPicker title="New tab on a host or container" onPick={open} /> });
}

function pickForDrawer(workbench: Workbench, { id, sharedShell }: PaneState): void {
  const open = async (connection: string): Promise<void> => {
    const pane = workbench.state.app.panes[id];
    if (!pane) return;
    const fresh = pane.sharedShell?.exitCode === null && pane.sharedShell.connection !== connection;
    await workbench.client.call('panes.drawer', { id, connection, fresh });
    await enterDrawer(workbench, pane);
  };
  const running = sharedShell?.exitCode === null;
  workbench.set({
    dialog: (
      <ConnectionPicker
        title="Open the drawer on a host or container"
        note={running ? 'The shell that is in the drawer now is hung up on.' : undefined}
        offersLocal={(sharedShell?.connection ?? LOCAL) !== LOCAL}
        onPick={open}
      />
    ),
  });
}

export const connections = {
  commands: {
    'connection.open': pickForTab,
    'connection.drawer': onPane(pickForDrawer),
    'connection.manage': (workbench) =>
      workbench.set({ dialog: <SettingsDialog key="connections" first="connections" /> }),
    'pane.durable': onPane((workbench, { id, durable }) =>
      workbench.act('panes.update', { id, durable: !durable }),
    ),
  },
  outlets: {
    settings: ({ section, shown }) =>
      section === 'connections' && (
        <>
          <Consents />
          <ToolInstances showing={shown === section} />
        </>
      ),
  },
} satisfies Feature;
