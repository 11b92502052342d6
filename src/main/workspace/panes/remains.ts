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
  connection: string;
}

export interface PaneRemains {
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

export class Remains {
  /** Of reopened panes. Each part is dropped once a new shell has started under it. */
  readonly #kept = new WeakMap<Pane, PaneRemains>();

  constructor(private readonly store: Store) {}

  /** Whether the pane was reopened, and has yet to start its own shell. */
  isReopening(pane: Pane): boolean {
    return this.#kept.get(pane)?.own !== undefined;
  }

  /** For a terminal pane whose own shell has not started yet. */
  own(pane: Pane): ShellRemains {
    return this.#kept.get(pane)?.own ?? stored(this.store, ownShellId(pane.id), DEFAULT_PANE_SIZE);
  }

  /** For a pane whose shared shell has not started yet. Nothing if it never had one. */
  drawer(pane: Pane, size = DEFAULT_PANE_SIZE): DrawerRemains | undefined {
    const kept = this.#kept.get(pane)?.drawer;
    const row = kept ? undefined : this.store.blocks.sharedShellOf(pane.id);
    return row ? { ...stored(this.store, row.id, size), cwd: row.cwd, connection: row.connection } : kept;
  }

  drop(pane: Pane, part: keyof PaneRemains): void {
    this.#kept.set(pane, { ...this.#kept.get(pane), [part]: undefined });
  }

  /** `hurried` takes the stored checkpoint and log, which is quicker than a snapshot of a long scrollback. */
  collect(pane: Pane, hurried: boolean): PaneRemains {
    const { shell, sharedShell: shared, record } = pane;
    const remains: PaneRemains = {};
    if (record.view === 'term') remains.own = shell ? ofLive(this.store, shell, hurried) : this.own(pane);
    remains.drawer = shared
      ? {
          ...ofLive(this.store, shared, hurried),
          cwd: shared.remote ? record.cwd : shared.commands.cwd,
          connection: shared.state.connection,
        }
      : this.drawer(pane);
    return remains;
  }

  /** A reopened pane's remains are also stored as checkpoints, to outlast a restart that comes before its shells do. */
  keep(pane: Pane, { own, drawer }: PaneRemains): void {
    const { blocks, logs } = this.store;
    this.#kept.set(pane, { own, drawer });
    if (drawer)
      blocks.saveSharedShell({
        id: drawer.id,
        pane: pane.id,
        cwd: drawer.cwd,
        connection: drawer.connection,
      });
    for (const { id, past, end } of [own, drawer].filter((shell) => shell !== undefined)) {
      logs.erase(id, end);
      logs.saveCheckpoint(id, { offset: end, snapshot: past.output, ...past.size });
    }
  }
}
