// The one claim: the drawer and the agent both get a pane's shared shell here. A claim is synchronous from its check
// to its row, so two cannot overlap, and the store's unique index would refuse a second row if they did.
import { randomUUID } from 'node:crypto';
import { RequestError } from '@shared/errors';
import { ShellId } from '@shared/ids';
import type { Signal } from '@shared/signal';
import type { Size } from '@shared/size';
import type { Host } from '../platform/host';
import { resolveDirectory } from '../platform/paths';
import { Sharing } from '../sharing/sharing';
import { storedPast } from '../shells/checkpoint';
import type { Shell } from '../shells/shell';
import type { Shells } from '../shells/shells';
import type { Store } from '../store/store';
import type { Pane } from './pane';
import type { Panes } from './panes';
import type { Tracker } from './tracker';

/** Wide, so that output meant for an agent seldom wraps. */
const DEFAULT_SIZE: Size = { rows: 25, cols: 200 };

/** How a new shell should start. A running one ignores it. */
export interface ClaimRequest {
  cwd?: string | undefined;
  rows?: number | undefined;
  cols?: number | undefined;
}

export interface Claim {
  shell: Shell;
  sharing: Sharing;
  warning?: string | undefined;
}

export interface ClaimsOptions {
  host: Host;
  store: Store;
  shells: Shells;
  panes: Panes;
  tracker: Tracker;
  changed: Signal;
}

export function requireLocal(connection: string | undefined): void {
  if (connection === undefined || connection === '' || connection === 'local') return;
  throw new RequestError(
    400,
    `connection: ${JSON.stringify(connection)} is not available; shells run on "local" only.`,
  );
}

export class Claims {
  readonly #options: ClaimsOptions;

  constructor(options: ClaimsOptions) {
    this.#options = options;
  }

  async claim(pane: Pane, request: ClaimRequest = {}): Promise<Claim> {
    if (!pane.sharedShell?.running) await this.#options.tracker.refresh(pane);
    // The pane may have closed meanwhile. Nothing after this waits.
    const { sharedShell: shell, sharing } = this.#options.panes.get(pane.id);
    return shell?.running && sharing ? { shell, sharing } : this.#replace(pane, request);
  }

  /** Hangs up on a running shared shell, and starts another where it was, under what it showed. */
  renew(pane: Pane): Claim {
    const shell = pane.sharedShell;
    return this.#replace(pane, { cwd: shell?.commands.cwd, ...shell?.output.size });
  }

  /** An agent's way into either of a pane's shells. A terminal's own gets one only when an agent first needs it. */
  sharingOf(pane: Pane, shell: Shell): Sharing {
    if (pane.sharing && shell === pane.sharedShell) return pane.sharing;
    if (pane.terminalSharing?.shell !== shell) {
      const occupant = pane.record.command ? 'program' : 'shell';
      pane.terminalSharing = { shell, sharing: new Sharing(this.#options.host, shell, occupant) };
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

  #replace(pane: Pane, request: ClaimRequest): Claim {
    const { host, store, shells, panes, changed } = this.#options;
    const previous = pane.sharedShell;
    const { cwd, warning } = this.#directory(pane, request.cwd);
    const size = { rows: request.rows ?? DEFAULT_SIZE.rows, cols: request.cols ?? DEFAULT_SIZE.cols };
    const leftBehind = previous ? undefined : store.blocks.sharedShells().find((row) => row.pane === pane.id);
    const past = previous?.running
      ? previous.past
      : leftBehind && storedPast(leftBehind.id, store.logs, size);

    // The spawn is the only step that can fail, so it goes first and there is nothing to undo.
    const shell = shells.start({
      id: ShellId.parse(randomUUID()),
      pane: pane.id,
      program: 'shared',
      guarded: true,
      cwd,
      size,
    });
    if (previous) shells.retire(previous);
    store.blocks.saveSharedShell({ id: shell.id, pane: pane.id, cwd });
    if (past) {
      shell.output.recall(past, previous ? 'fresh shell' : 'restored');
      // The old shell's rows have just gone, so until this its output is in memory alone.
      shell.output.save();
    }
    shell.setTakenOver(pane.record.takenOver);
    const sharing = new Sharing(host, shell);
    sharing.changed.on(() => changed.emit());
    sharing.secretWanted.on(() => panes.update(pane, { drawerOpen: true }));
    pane.sharedShell = shell;
    pane.sharing = sharing;
    changed.emit();
    return { shell, sharing, warning };
  }

  #directory(pane: Pane, wanted: string | undefined): { cwd: string; warning?: string } {
    const fallback = this.#options.panes.directoryOf(pane);
    if (!wanted) return { cwd: fallback };
    const resolved = resolveDirectory(this.#options.host, wanted);
    if ('path' in resolved) return { cwd: resolved.path };
    return { cwd: fallback, warning: `cwd: ${resolved.problem} The shell starts in ${fallback} instead.` };
  }
}
