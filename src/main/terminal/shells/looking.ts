// Looks at what has one shell's terminal, wherever that shell runs.
import { lookHere, type Sight, UNSEEN } from '@system/processes/sight';
import type { System } from '@system/system';
import type { Connections } from '../../machines/connections/connections';
import { lookThere } from '../../machines/connections/remote-processes';
import type { Shell } from './shell';

export type Look = (shell: Shell, quietMs: number) => Promise<Sight>;

/**
 * A look at another machine costs a command there. So it is used again while the shell stays quiet, for half as long
 * as that has lasted, and at most this long.
 */
const KEPT_MS = 10_000;
const NOTHING_WAITS: Sight = { ...UNSEEN, wait: 'no' };

export function newLook(system: System, connections: Connections): Look {
  let last: { sight: Promise<Sight>; at: number } | undefined;
  return async (shell, quietMs) => {
    const { remote, integration, state } = shell;
    if (!remote) return shell.pid ? lookHere(system, shell.pid, shell.device) : NOTHING_WAITS;
    if (state.connecting || state.disconnected) return NOTHING_WAITS;
    const { pid, device } = integration?.found ?? {};
    if (!pid || !device) return UNSEEN;
    if (!last || performance.now() - last.at >= Math.min(KEPT_MS, quietMs / 2))
      last = { sight: lookThere(connections, remote, pid, device), at: performance.now() };
    return last.sight;
  };
}
