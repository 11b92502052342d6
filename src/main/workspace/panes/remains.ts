// What a pane's shells leave behind when they are gone, for the next shell to start under. After a restart the remains
// are in the store. Closing deletes a pane's rows, so a closed pane's remains are in memory until it is reopened.
import { ownShellId, type ShellId } from '@shared/ids';
import { DEFAULT_PANE_SIZE, type Size } from '@shared/size';
import type { Store } from '../../storage/database/store';
import { type Past, storedPast } from '../../terminal/output/checkpoint';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from './pane';

export interface ShellRemains {
  id: ShellId;
  past: Past;
  /** The end of its log. A reader that holds an offset from before is never given other bytes for it. */
  end: number;
}

export interface DrawerRemains extends ShellRemains {
  /** On this machine, even if the shell was not. */
  cwd: string;
}

export interface Remains {
  own?: ShellRemains | undefined;
  drawer?: DrawerRemains | undefined;
}

function stored({ logs }: Store, id: ShellId, size: Size): ShellRemains {
  return { id, past: storedPast(id, logs, size), end: Math.max(logs.extent(id).end, logs.erasedTo(id)) };
}

function ofLive(store: Store, shell: Shell, hurried: boolean): ShellRemains {
  const { log, size } = shell.output;
  return hurried && log.flush()
    ? stored(store, shell.id, size)
    : { id: shell.id, past: shell.past, end: log.end };
}

/** For a terminal pane whose own shell has not started yet. */
export function ownRemains(store: Store, pane: Pane): ShellRemains {
  return pane.remains.own ?? stored(store, ownShellId(pane.id), DEFAULT_PANE_SIZE);
}

/** For a pane whose shared shell has not started yet. Nothing if it never had one. */
export function drawerRemains(store: Store, pane: Pane, size = DEFAULT_PANE_SIZE): DrawerRemains | undefined {
  const row = pane.remains.drawer ? undefined : store.blocks.sharedShellOf(pane.id);
  return row ? { ...stored(store, row.id, size), cwd: row.cwd } : pane.remains.drawer;
}

/** `hurried` takes the stored checkpoint and log, which is quicker than a snapshot of a long scrollback. */
export function collectRemains(store: Store, pane: Pane, hurried: boolean): Remains {
  const { shell, sharedShell: shared, record } = pane;
  const remains: Remains = {};
  if (record.view === 'term') remains.own = shell ? ofLive(store, shell, hurried) : ownRemains(store, pane);
  remains.drawer = shared
    ? { ...ofLive(store, shared, hurried), cwd: shared.remote ? record.cwd : shared.commands.cwd }
    : drawerRemains(store, pane);
  return remains;
}

/** Stores a reopened pane's remains as checkpoints, so that they outlast a restart that comes before its shells do. */
export function storeRemains({ blocks, logs }: Store, { id: pane, remains: { own, drawer } }: Pane): void {
  if (drawer) blocks.saveSharedShell({ id: drawer.id, pane, cwd: drawer.cwd });
  for (const { id, past, end } of [own, drawer].filter((shell) => shell !== undefined)) {
    logs.erase(id, end);
    logs.saveCheckpoint(id, { offset: end, snapshot: past.output, ...past.size });
  }
}
