// The workspace page.
import '../../ui/base.css';
import { createRoot } from 'react-dom/client';
import type { Bridge } from '@shared/bridge';
import type { AppState } from '@shared/state';
import { ipcClient } from '../../client/ipc';
import { IN_BROWSER } from '../../client/platform';
import { UnmountBoundary } from '../../features/extensions/blame';
import { loadFont } from '../../terminal/xterm';
import { listenForShortcuts } from '../../workbench/commands/bindings';
import type { Surface } from '../../workbench/surface';
import { Workbench, WorkbenchContext } from '../../workbench/workbench';
import { App } from './App';
import { startInBrowser } from './browser/start';
import { FEATURES } from './features';

declare const tandem: Bridge;

await loadFont();
const root = createRoot(document.getElementById('root') ?? document.body);

function open(surface: Surface, state: AppState): void {
  const { client, ended } = surface;
  const workbench = new Workbench(client, state, FEATURES);
  listenForShortcuts(workbench, ended);
  const overlay = surface.started?.(workbench);
  client.messages.on((message) => {
    if (message.type === 'command') workbench.run(message.id);
  });
  // First, so that each terminal starts at the size that its panels leave it.
  void Promise.all(FEATURES.map(async (feature) => feature.start?.(workbench))).then(
    () =>
      ended?.aborted ||
      root.render(
        <WorkbenchContext value={workbench}>
          <UnmountBoundary>
            <App>{overlay}</App>
          </UnmountBoundary>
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
