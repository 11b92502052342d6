// The workspace page.
import '../../ui/base.css';
import { createRoot } from 'react-dom/client';
import type { Bridge } from '@shared/bridge';
import type { AppState } from '@shared/state';
import { ipcClient } from '../../client/ipc';
import { IN_BROWSER } from '../../client/platform';
import { connectActions } from '../../features/agent-setup/feature';
import { teamworkActions } from '../../features/approvals/feature';
import { connectionActions } from '../../features/connections/feature';
import { attachmentActions } from '../../features/conversation/attachments/commands';
import { voiceActions } from '../../features/conversation/voice/commands';
import { UnmountGuard } from '../../features/extensions/blame';
import { loadExtensions } from '../../features/extensions/load';
import { historyActions } from '../../features/history/feature';
import { launcherActions } from '../../features/launcher/feature';
import { settingsActions } from '../../features/settings/feature';
import { subagentActions } from '../../features/subagents/actions';
import { terminalActions } from '../../features/terminal/feature';
import { loadFont } from '../../terminal/xterm';
import { listenForShortcuts } from '../../workbench/commands/bindings';
import { workspaceActions } from '../../workbench/layout/commands';
import { loadArrangements, panelActions } from '../../workbench/panels/actions';
import { BUILT_IN_PANELS } from '../../workbench/panels/built-in';
import type { Surface } from '../../workbench/surface';
import { Workbench, WorkbenchContext } from '../../workbench/workbench';
import { App } from './App';
import { startInBrowser } from './browser/start';

declare const tandem: Bridge;

await loadFont();
const root = createRoot(document.getElementById('root') ?? document.body);

function open(surface: Surface, state: AppState): void {
  const { client, ended } = surface;
  const workbench = new Workbench(client, state, {
    ...workspaceActions,
    ...panelActions,
    ...subagentActions,
    ...voiceActions,
    ...launcherActions,
    ...connectActions,
    ...connectionActions,
    ...attachmentActions,
    ...teamworkActions,
    ...terminalActions,
    ...historyActions,
    ...settingsActions,
  });
  workbench.set({ panels: BUILT_IN_PANELS });
  listenForShortcuts(workbench, ended);
  const overlay = surface.started?.(workbench);
  client.messages.on((message) => {
    if (message.type === 'command') workbench.run(message.id);
  });
  // First, so that each terminal starts at the size that its panels leave it.
  void Promise.all([loadArrangements(workbench), loadExtensions(workbench)]).then(
    () =>
      ended?.aborted ||
      root.render(
        <WorkbenchContext value={workbench}>
          <UnmountGuard>
            <App />
            {overlay}
          </UnmountGuard>
        </WorkbenchContext>,
      ),
  );
}

const surface = IN_BROWSER ? await startInBrowser(root) : { client: ipcClient(tandem) };
const stopWaiting = surface?.client.messages.on((first) => {
  if (first.type !== 'state') return;
  stopWaiting?.();
  open(surface, first.state);
});
