// The one claim: the drawer and the agent both get a pane's shared shell here. A claim is synchronous from its last
// check to its row, so two cannot overlap, and the store's unique index would refuse a second row if they did.
import { randomUUID } from 'node:crypto';
import { LOCAL, parseConnection, type Remote } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { ShellId } from '@shared/ids';
import type { Signal } from '@shared/signal';
import type { Size } from '@shared/size';
import { resolveDirectory } from '@system/paths';
import type { System } from '@system/system';
import type { Connections, Hold } from '../../machines/connections/connections';
import type { Store } from '../../storage/database/store';
import { Sharing } from '../../terminal/sharing/sharing';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import type { RemotePlace } from '../../terminal/shells/sources';
import type { Pane } from './pane';
import type { Panes } from './panes';
import { drawerRemains } from './remains';
import type { Tracker } from './tracker';

/** Wide, so that output meant for an agent seldom wraps. */
const DEFAULT_SIZE: Size = { rows: 25, cols: 200 };

/** How a new shell should start. A running one ignores it. */
export interface ClaimRequest {
  cwd?: string | undefined;
  rows?: number | undefined;
  cols?: number | undefined;
  /** A running one on another is a 409. */
  connection?: string | undefined;
  /** For an agent: throws unless it may use the shell with this id, which may not exist yet. */
  admit?: ((remote: Remote, id: ShellId) => Promise<void>) | undefined;
}

export interface Claim {
  shell: Shell;
  sharing: Sharing;
  warning?: string | undefined;
}

export interface ClaimsOptions {
  system: System;
  store: Store;
  shells: Shells;
  panes: Panes;
  tracker: Tracker;
  connections: Connections;
  changed: Signal;
}

/** A claim that has not got its shell yet. */
interface Starting {
  pane: Pane;
  connection: string;
  /** The id that the shell will have. */
  id: ShellId;
  claim: Promise<Claim>;
}

const newShellId = (): ShellId => ShellId.parse(randomUUID());

function refuseOther(current: string | undefined, wanted: string): void {
  if (current === undefined || current === wanted) return;
  throw new RequestError(
    409,
    `This pane's shared shell is on ${current}, and must exit before one can start on ${wanted}.`,
  );
}

/** One that was lost is tried again, since whoever was using it still thinks that they are there. */
function usualConnection({ sharedShell, record }: Pane): string {
  const { connection, disconnected, exitCode } = sharedShell?.state ?? {};
  return (connection && (exitCode === null || disconnected) ? connection : undefined) ?? record.connection;
}

/** With no directory asked for, it is where the last shell there was, or else where the pane is. */
function placeOn(connection: Remote, { sharedShell, record }: Pane, cwd: string | undefined): RemotePlace {
  if (cwd) return { connection, cwd };
  const resumes =
    sharedShell?.remote?.name === connection.name && (sharedShell.running || sharedShell.state.disconnected);
  const paneCwd = record.connection === connection.name ? record.remoteCwd : null;
  return { connection, cwd: resumes ? sharedShell.commands.cwd : (paneCwd ?? undefined), remembered: true };
}

export class Claims {
  readonly #options: ClaimsOptions;
  readonly #starting = new Set<Starting>();

  constructor(options: ClaimsOptions) {
    this.#options = options;
  }

  async claim(pane: Pane, request: ClaimRequest = {}): Promise<Claim> {
    const connection = request.connection || usualConnection(pane);
    const running = pane.sharedShell?.running ? pane.sharedShell : undefined;
    const other = [...this.#starting].find((starting) => starting.pane === pane);
    if (other && other.connection !== connection && !request.connection) {
      await Promise.allSettled([other.claim]);
      return this.claim(pane, request);
    }
    refuseOther(running?.state.connection ?? other?.connection, connection);
    const id = running?.id ?? other?.id ?? newShellId();
    const claim = this.#obtain(pane, id, parseConnection(connection), request).finally(() =>
      this.#starting.delete(starting),
    );
    const starting: Starting = { pane, connection, id, claim };
    this.#starting.add(starting);
    return claim;
  }

  /** Hangs up on a running shared shell, and starts another under what it showed: where it was, unless told. */
  async renew(pane: Pane, request: ClaimRequest = {}): Promise<Claim> {
    const shell = pane.sharedShell;
    const connection = request.connection || (shell?.state.connection ?? pane.record.connection);
    const remote = parseConnection(connection);
    if (remote) await this.#options.connections.check(remote);
    const here = !remote && !shell?.remote && { cwd: shell?.commands.cwd };
    const wanted = { ...here, ...shell?.output.size, ...request };
    return this.#replace(this.#options.panes.stillOpen(pane), newShellId(), remote, wanted);
  }

  /** An agent's way into either of a pane's shells. A terminal's own gets one only when an agent first needs it. */
  sharingOf(pane: Pane, shell: Shell): Sharing {
    if (pane.sharing && shell === pane.sharedShell) return pane.sharing;
    if (pane.terminalSharing?.shell !== shell) {
      const occupant = pane.record.command ? 'program' : 'shell';
      pane.terminalSharing = { shell, sharing: new Sharing(this.#options.system, shell, occupant) };
      pane.terminalSharing.sharing.changed.on(() => this.#options.changed.emit());
    }
    return pane.terminalSharing.sharing;
  }

  /** It is kept with the pane, so that it lasts until Hand back even if the shell is replaced meanwhile. */
  setTakenOver(pane: Pane, shell: Shell, takenOver: boolean): void {
    shell.setTakenOver(takenOver);
    this.#options.panes.update(
      pane,
      shell === pane.sharedShell ? { takenOver } : { terminalTakenOver: takenOver },
    );
  }

  async #obtain(pane: Pane, id: ShellId, remote: Remote | undefined, request: ClaimRequest): Promise<Claim> {
    const { connections, panes, tracker } = this.#options;
    if (remote) await request.admit?.(remote, id);
    const hold = remote && !pane.sharedShell?.running ? connections.hold(remote, pane.id) : undefined;
    let claim: Claim | undefined;
    try {
      // A question for the person may wait long, so the shell is then given out while it is still connecting.
      if (hold) await Promise.race([hold.ready, hold.asked]);
      if (!pane.sharedShell?.running) await tracker.refresh(pane);
      // The pane may have closed meanwhile. Nothing after this waits.
      const { sharedShell: shell, sharing } = panes.stillOpen(pane);
      if (!shell?.running || !sharing)
        return (claim = this.#replace(pane, shell?.id === id ? newShellId() : id, remote, request, hold));
      refuseOther(shell.state.connection, remote?.name ?? LOCAL);
      return { shell, sharing };
    } finally {
      if (!claim) hold?.release();
    }
  }

  #replace(pane: Pane, id: ShellId, remote: Remote | undefined, request: ClaimRequest, hold?: Hold): Claim {
    const { system, store, shells, panes, changed } = this.#options;
    const previous = pane.sharedShell;
    const size = { rows: request.rows ?? DEFAULT_SIZE.rows, cols: request.cols ?? DEFAULT_SIZE.cols };
    const remains = previous ? undefined : drawerRemains(store, pane, size);
    const past = (previous ?? remains)?.past;
    const { cwd, warning } = this.#directory(pane, remote ? undefined : request.cwd, remains?.cwd);

    // The spawn is the only step that can fail, so it goes first and there is nothing to undo.
    const shell = shells.start({
      id,
      pane: pane.id,
      remote: remote && placeOn(remote, pane, request.cwd),
      hold,
      program: 'shared',
      guarded: true,
      cwd,
      size,
    });
    if (previous) shells.processTrees.retire(previous);
    store.blocks.saveSharedShell({ id: shell.id, pane: pane.id, cwd });
    if (past) {
      shell.output.recall(past, previous ? 'fresh shell' : 'restored');
      // The old shell's rows have just gone, so until this its output is in memory alone.
      shell.output.save();
    }
    pane.remains.drawer = undefined;
    if (!remote) this.#followDirectory(pane, shell, cwd);
    shell.setTakenOver(pane.record.takenOver);
    const sharing = new Sharing(system, shell);
    const own = pane.record.cwd;
    if (!remote && !request.cwd && cwd !== remains?.cwd && cwd !== own)
      sharing.refuseOnce(`The folder ${own} is gone, so the shell started in ${cwd}.`);
    sharing.changed.on(() => changed.emit());
    sharing.secretWanted.on(() => panes.update(pane, { drawerOpen: true }));
    pane.sharedShell = shell;
    pane.sharing = sharing;
    changed.emit();
    return { shell, sharing, warning };
  }

  /** Keeps the shell's directory in its row, for the shell that follows it after a restart. */
  #followDirectory(pane: Pane, shell: Shell, start: string): void {
    const { store, panes } = this.#options;
    let saved = start;
    shell.commands.changed.on(() => {
      const { cwd } = shell.commands;
      if (cwd === saved || pane.sharedShell !== shell || !panes.isOpen(pane)) return;
      saved = cwd;
      store.blocks.saveSharedShell({ id: shell.id, pane: pane.id, cwd });
    });
  }

  /** `former` is where the drawer was before a restart or Reopen. */
  #directory(pane: Pane, wanted: string | undefined, former?: string): { cwd: string; warning?: string } {
    const { system, panes } = this.#options;
    const fallback = former && system.canEnter(former) ? former : panes.directoryOf(pane);
    if (!wanted) return { cwd: fallback };
    const resolved = resolveDirectory(system, wanted);
    if ('path' in resolved) return { cwd: resolved.path };
    return { cwd: fallback, warning: `cwd: ${resolved.problem} The shell starts in ${fallback} instead.` };
  }
}
