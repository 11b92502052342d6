// The workspace page in the desktop's window.
import type { Bridge } from '@shared/bridge';
import { ipcClient, ipcLink } from '../../client/ipc';
import { BESIDE_SERVER } from '../../client/platform';
import { runFromMenu } from '../../workbench/commands/bindings';
import { goToPane } from '../../workbench/keyboard';
import type { Surface } from '../../workbench/surface';
import { ConnectionBanner, tellOfRestarts } from './Connection';
import { notifyOfPanes } from './notifications';

export function startInWindow(bridge: Bridge): Surface {
  const link = ipcLink(bridge);
  void link.run();
  return {
    client: ipcClient(bridge, link),
    reach(machine, home) {
      const other = ipcLink(bridge, machine);
      tellOfRestarts(other, home);
      void other.run();
      return ipcClient(bridge, other, machine);
    },
    started(home) {
      bridge.listen((message) => {
        if (message.type === 'command') return runFromMenu(home, message.id);
        const workbench = home.all.find(({ client }) => (client.machine ?? null) === message.machine);
        if (workbench && message.pane) void goToPane(workbench, message.pane);
        else workbench?.show();
      });
      if (!BESIDE_SERVER) return undefined;
      tellOfRestarts(link, home);
      notifyOfPanes(home);
      return <ConnectionBanner link={link} />;
    },
  };
}
