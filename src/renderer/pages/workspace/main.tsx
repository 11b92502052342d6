// The workspace page.
import '../../ui/base.css';
import { createRoot } from 'react-dom/client';
import type { Bridge } from '@shared/bridge';
import { IN_BROWSER } from '../../client/platform';
import { UnmountBoundary } from '../../features/extensions/blame';
import { loadFont } from '../../terminal/xterm';
import { listenForShortcuts } from '../../workbench/commands/bindings';
import type { Surface } from '../../workbench/surface';
import { WorkbenchContext } from '../../workbench/workbench';
import { App } from './App';
import { startInBrowser } from './browser/start';
import { startInWindow } from './desktop';
import { openWorkbenches } from './workbenches';

declare const tandem: Bridge;

await loadFont();
const root = createRoot(document.getElementById('root') ?? document.body);

async function open(surface: Surface): Promise<void> {
  const home = await openWorkbenches(surface);
  if (surface.ended?.aborted) return;
  listenForShortcuts(home, surface.ended);
  const overlay = surface.started?.(home);
  root.render(
    <WorkbenchContext value={home}>
      <UnmountBoundary>
        <App>{overlay}</App>
      </UnmountBoundary>
    </WorkbenchContext>,
  );
}

const surface = IN_BROWSER ? await startInBrowser(root) : startInWindow(tandem);
if (surface) void open(surface);
