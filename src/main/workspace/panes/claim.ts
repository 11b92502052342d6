// The one claim: the drawer and the agent both get a pane's shared shell here. A claim is synchronous from its last
// check to its row, so two cannot overlap, and the store's unique index would refuse a second row if they did.
import { randomUUID } from 'node:crypto';
import { canOutliveQuit, LOCAL, parseConnection, type Remote } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { ShellId } from '@shared/ids';
import type { Size } from '@shared/size';
import { resolveDirectory } from '@system/paths';
import type { Connections, Hold } from '../../machines/connections/connections';
import type { Common } from '../../storage/common';
import { Sharing } from '../../terminal/sharing/sharing';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import type { RemotePlace } from '../../terminal/shells/sources';
import type { Pane } from './pane';
import type { Panes } from './panes';
import type { Remains } from './remains';
import { wouldBeMissed } from './running';
import type { Tracker } from './tracker';

/** Wide, so that output meant for an agent seldom wraps. */
const DEFAULT_SIZE: Size = { rows: 25, cols: 200 };

/** How a new shared shell should start. The folder and size are ignored if one is running already. */
export interface ClaimRequest {
  cwd?: string | undefined;
  rows?: number | undefined;
  cols?: number | undefined;
  /** Refused with 409 if the pane's shared shell is already running on a different connection. */
  connection?: string | undefined;
  /** For an agent: throws unless it may use the shell with this id, which may not exist yet. */
  admit?: ((remote: Remote, id: ShellId) => Promise<void>) | undefined;
}

export interface Claim {
  shell: Shell;
  sharing: Sharing;
  warning?: string | undefined;
}

export interface ClaimsOptions extends Common<'system' | 'store' | 'changed'> {
  shells: Shells;
  panes: Panes;
  tracker: Tracker;
  remains: Remains;
  connections: Connections;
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

/** The shell is running, or was cut off without anyone having left it. */
function isInUse(shell: Shell): boolean {
  return shell.running || shell.state.disconnected !== null || shell.durability?.lost === true;
}

/** Reuse a dropped connection: its user expects the next command to run on that host, not locally. */
function usualConnection({ sharedShell, record }: Pane): string {
  return sharedShell && isInUse(sharedShell) ? sharedShell.state.connection : record.connection;
}

/** With no directory asked for, the shell starts where the last one on that connection was, or else where the pane is. */
function placeOn(connection: Remote, { sharedShell, record }: Pane, cwd: string | undefined): RemotePlace {
  if (cwd) return { connection, cwd };
  const resumes = sharedShell?.remote?.name === connection.name && isInUse(sharedShell);
  const paneCwd = record.connection === connection.name ? record.remoteCwd : null;
  return { connection, cwd: resumes ? sharedShell.commands.cwd : (paneCwd ?? undefined), remembered: true };
}

export class Claims {
  readonly #starting = new Set<Starting>();
  readonly #sharings = new WeakMap<Shell, Sharing>();

  constructor(private readonly options: ClaimsOptions) {}

  async claim(pane: Pane, request: ClaimRequest = {}): Promise<Claim> {
    const connection = request.connection || usualConnection(pane);
    const running = pane.sharedShell?.running ? pane.sharedShell : undefined;
    const other = [...this.#starting].find((starting) => starting.pane === pane);
    if (other && other.connection !== connection && !request.connection) {
      await Promise.allSettled([other.claim]);
      return this.claim(pane, request);
    }
    refuseOther(running?.state.connection ?? other?.connection, connection);
    // After a host's refusal, only the person may try it again.
    if (running?.state.disconnected && !request.admit) running.durability?.reconnect();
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
    if (remote) await this.options.connections.check(remote);
    const here = !remote && !shell?.remote && { cwd: shell?.commands.cwd };
    const wanted = { ...here, ...shell?.output.size, ...request };
    return this.#replace(this.options.panes.stillOpen(pane), newShellId(), remote, wanted);
  }

  /** Takes up the durable shell that an earlier run left in the pane's drawer, if there is one. */
  resume(pane: Pane): void {
    const { store, shells, panes } = this.options;
    if (!pane.record.durable) return;
    const row = store.blocks.sharedShellOf(pane.id);
    const cwd = row?.cwd ?? pane.record.cwd;
    const shell = shells.resume(pane.id, cwd, 'drawer');
    if (!shell) return;
    if (row?.id !== shell.id) {
      // The database had lost this shell, so the person is shown where it is.
      this.#save(pane, shell, cwd);
      panes.update(pane, { drawerOpen: true });
    }
    shell.exited.on(() => queueMicrotask(() => this.#dropIfVanished(pane, shell)));
    this.#adopt(pane, shell, cwd);
  }

  /** Whether the pane's shared shell must be replaced in order to be durable. A 409 if that would end something. */
  async mustMove({ sharedShell: shell }: Pane): Promise<boolean> {
    const { system, shells } = this.options;
    if (!shell?.running || shell.durability || !canOutliveQuit(system.os, shell.remote)) return false;
    const running = (await shells.processTrees.startedBy(shell)).find(wouldBeMissed);
    if (!running && !shell.commands.current && !shell.commands.sending) return true;
    throw new RequestError(
      409,
      `${running?.name ?? 'A command'} is running in that pane's drawer, and cannot be moved into tmux. End it first.`,
    );
  }

  /** An agent's way into either of a pane's shells. A terminal's own gets one only when an agent first needs it. */
  sharingOf(pane: Pane, shell: Shell): Sharing {
    const occupant = pane.record.command ? 'program' : 'shell';
    return this.findSharing(shell) ?? this.#share(shell, new Sharing(this.options.system, shell, occupant));
  }

  /** Nothing for a terminal's own shell that no agent has used. */
  findSharing(shell: Shell | undefined): Sharing | undefined {
    return shell && this.#sharings.get(shell);
  }

  /** A take-over is stored with the pane, so that it lasts until Hand back even if the shell is replaced meanwhile. */
  setTakenOver(pane: Pane, shell: Shell, takenOver: boolean): void {
    shell.setTakenOver(takenOver);
    this.options.panes.update(
      pane,
      shell === pane.sharedShell ? { takenOver } : { terminalTakenOver: takenOver },
    );
  }

  async #obtain(pane: Pane, id: ShellId, remote: Remote | undefined, request: ClaimRequest): Promise<Claim> {
    const { connections, panes, tracker } = this.options;
    if (remote) await request.admit?.(remote, id);
    const hold = remote && !pane.sharedShell?.running ? connections.hold(remote, pane.id) : undefined;
    let claim: Claim | undefined;
    try {
      // A question for the person may wait long, so the shell is then given out while it is still connecting.
      if (hold) await Promise.race([hold.ready, hold.asked]);
      if (!pane.sharedShell?.running) await tracker.refresh(pane);
      // The pane may have closed meanwhile. Nothing after this waits.
      const shell = panes.stillOpen(pane).sharedShell;
      if (!shell?.running)
        return (claim = this.#replace(pane, shell?.id === id ? newShellId() : id, remote, request, hold));
      refuseOther(shell.state.connection, remote?.name ?? LOCAL);
      return { shell, sharing: this.sharingOf(pane, shell) };
    } finally {
      // A durable shell holds its connection by itself.
      if (!claim || claim.shell.durability) hold?.release();
    }
  }

  #replace(pane: Pane, id: ShellId, remote: Remote | undefined, request: ClaimRequest, hold?: Hold): Claim {
    const { system, shells } = this.options;
    const previous = pane.sharedShell;
    const size = { rows: request.rows ?? DEFAULT_SIZE.rows, cols: request.cols ?? DEFAULT_SIZE.cols };
    const remains = previous ? undefined : this.options.remains.drawer(pane, size);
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
      durable: pane.record.durable && canOutliveQuit(system.os, remote),
      cwd,
      size,
    });
    if (previous) shells.processTrees.retire(previous);
    this.#save(pane, shell, cwd);
    if (past) {
      shell.output.recall(past, previous ? 'fresh shell' : 'restored');
      // The old shell's rows have just gone, so until this its output is in memory alone.
      shell.output.save();
    }
    this.options.remains.drop(pane, 'drawer');
    const sharing = this.#adopt(pane, shell, cwd);
    const own = pane.record.cwd;
    if (!remote && !request.cwd && cwd !== remains?.cwd && cwd !== own)
      sharing.refuseOnce(`The folder ${own} is gone, so the shell started in ${cwd}.`);
    return { shell, sharing, warning };
  }

  #save(pane: Pane, { id, state }: Shell, cwd: string): void {
    this.options.store.blocks.saveSharedShell({ id, pane: pane.id, cwd, connection: state.connection });
  }

  #adopt(pane: Pane, shell: Shell, cwd: string): Sharing {
    const { system, panes } = this.options;
    if (!shell.remote) this.#followDirectory(pane, shell, cwd);
    shell.setTakenOver(pane.record.takenOver);
    const sharing = this.#share(shell, new Sharing(system, shell));
    sharing.secretWanted.on(() => panes.update(pane, { drawerOpen: true }));
    panes.setSharedShell(pane, shell);
    return sharing;
  }

  /** After a reboot of this machine, the drawer is as any other is after a restart: stored output, and no shell yet. */
  #dropIfVanished(pane: Pane, shell: Shell): void {
    const { shells, panes } = this.options;
    if (!shell.durability?.vanished || shell.remote || pane.sharedShell !== shell || !panes.isOpen(pane))
      return;
    shell.output.save();
    shells.processTrees.retire(shell);
    panes.setSharedShell(pane, undefined);
  }

  #share(shell: Shell, sharing: Sharing): Sharing {
    this.#sharings.set(shell, sharing);
    sharing.changed.on(() => this.options.changed.emit());
    return sharing;
  }

  /** Keeps the shell's directory in its row, for the shell that follows it after a restart. */
  #followDirectory(pane: Pane, shell: Shell, start: string): void {
    const { panes } = this.options;
    let saved = start;
    shell.commands.changed.on(() => {
      const { cwd } = shell.commands;
      if (cwd === saved || pane.sharedShell !== shell || !panes.isOpen(pane)) return;
      saved = cwd;
      this.#save(pane, shell, cwd);
    });
  }

  /** `former` is where the drawer was before a restart or Reopen. */
  #directory(pane: Pane, wanted: string | undefined, former?: string): { cwd: string; warning?: string } {
    const { system, panes } = this.options;
    const fallback = former && system.canEnter(former) ? former : panes.directoryOf(pane);
    if (!wanted) return { cwd: fallback };
    const resolved = resolveDirectory(system, wanted);
    if ('path' in resolved) return { cwd: resolved.path };
    return { cwd: fallback, warning: `cwd: ${resolved.problem} The shell starts in ${fallback} instead.` };
  }
}
