// Finds out which process has a shell's terminal, wherever that shell runs.
import type { Remote } from '@shared/connection';
import { lookHere, type Sight, UNSEEN } from '@system/processes/sight';
import type { System } from '@system/system';
import type { Look } from '../terminal/shells/shell-options';
import type { Connections } from './connections/connections';
import { lookThere } from './connections/remote-processes';

/**
 * A look at another machine costs a command there. So it is used again while the shell stays quiet, for half as long
 * as that has lasted, and at most this long.
 */
const KEPT_MS = 10_000;
const NOTHING_WAITS: Sight = { ...UNSEEN, wait: 'no' };

export function newLook(system: System, connections: Connections, remote: Remote | undefined): Look {
  let last: { sight: Promise<Sight>; at: number } | undefined;
  return async (shell, quietMs) => {
    const { integration, state } = shell;
    if (!remote) return shell.pid ? lookHere(system, shell.pid, shell.device) : NOTHING_WAITS;
    if (state.connecting || state.disconnected) return NOTHING_WAITS;
    const { pid, device } = integration?.found ?? {};
    if (!pid || !device) return UNSEEN;
    if (!last || performance.now() - last.at >= Math.min(KEPT_MS, quietMs / 2))
      last = { sight: lookThere(connections, remote, pid, device), at: performance.now() };
    return last.sight;
  };
}
