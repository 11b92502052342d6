// The life of panes: opening, changing, closing, and coming back after a restart.
import { randomUUID } from 'node:crypto';
import type { PaneStatus, PaneSummary, PaneView } from '@shared/api/panes';
import { RequestError } from '@shared/errors';
import { ownShellId, PaneId, type ShellId } from '@shared/ids';
import { MAX_PANES } from '@shared/limits';
import type { Signal } from '@shared/signal';
import type { Size } from '@shared/size';
import type { Host } from '../platform/host';
import { type Past, storedPast } from '../shells/checkpoint';
import type { Shell } from '../shells/shell';
import type { Shells } from '../shells/shells';
import type { PaneRecord } from '../store/block-store';
import type { Store } from '../store/store';
import { Pane } from './pane';
import type { Place, Workspaces } from './workspaces';

export interface PaneRequest {
  view: PaneView;
  cwd: string;
  title?: string | undefined;
  command?: string[] | undefined;
  size: Size;
  place: Place;
}

export interface PanesOptions {
  host: Host;
  store: Store;
  shells: Shells;
  workspaces: Workspaces;
  changed: Signal;
}

export const DEFAULT_PANE_SIZE: Size = { rows: 24, cols: 80 };
const DEFAULT_DRAWER_RATIO = 0.4;

export class Panes {
  readonly #options: PanesOptions;
  readonly #panes = new Map<PaneId, Pane>();

  constructor(options: PanesOptions) {
    this.#options = options;
  }

  get all(): Pane[] {
    return [...this.#panes.values()];
  }

  find(id: PaneId): Pane | undefined {
    return this.#panes.get(id);
  }

  get(id: PaneId): Pane {
    const pane = this.find(id);
    if (!pane) throw new RequestError(404, `There is no pane ${id}.`);
    return pane;
  }

  findShell(id: ShellId): { pane: Pane; shell: Shell } | undefined {
    for (const pane of this.#panes.values()) {
      const shell = [pane.shell, pane.sharedShell].find((candidate) => candidate?.id === id);
      if (shell) return { pane, shell };
    }
    return undefined;
  }

  summary(pane: Pane): PaneSummary {
    return pane.summary(this.#options.workspaces.locate(pane.id).workspace.id);
  }

  /** The pane's directory or, if that has gone, the nearest thing to it that exists. */
  directoryOf(pane: Pane): string {
    const { host, workspaces } = this.#options;
    const candidates = [pane.record.cwd, workspaces.locate(pane.id).workspace.folder];
    return candidates.find((path) => host.isDirectory(path)) ?? host.home;
  }

  open(request: PaneRequest): Pane {
    const { store, workspaces } = this.#options;
    if (this.#panes.size >= MAX_PANES)
      throw new RequestError(409, `There are already ${MAX_PANES} panes; close one first.`);
    const pane = new Pane({
      id: PaneId.parse(randomUUID()),
      view: request.view,
      cwd: request.cwd,
      title: request.title || null,
      command: request.command ?? null,
      private: false,
      drawerOpen: false,
      drawerRatio: DEFAULT_DRAWER_RATIO,
      takenOver: false,
    });
    // The spawn is the only step that can fail, so it goes first and there is nothing to undo.
    if (request.view === 'term') this.#startShell(pane, request.cwd, request.size);
    this.#panes.set(pane.id, pane);
    store.blocks.savePane(pane.record);
    workspaces.place(pane.id, request.place);
    return pane;
  }

  update(pane: Pane, changes: Partial<Omit<PaneRecord, 'id' | 'view'>>): void {
    if (!this.#panes.has(pane.id)) return;
    pane.record = { ...pane.record, ...changes };
    this.#options.store.blocks.savePane(pane.record);
    this.#options.changed.emit();
  }

  setStatus(pane: Pane, status: PaneStatus, message: string | null = null): void {
    pane.status = status;
    pane.statusMessage = message;
    this.#options.changed.emit();
  }

  /** The panes are gone at once. It resolves when their processes, except `keep`, are gone too. */
  close(panes: readonly Pane[], keep: readonly number[] = []): Promise<void> {
    const { store, shells, workspaces } = this.#options;
    const ending = shells.end(
      panes.map(({ id }) => id),
      keep,
    );
    for (const { id } of panes) {
      this.#panes.delete(id);
      store.blocks.deletePane(id);
      workspaces.remove(id);
    }
    return ending;
  }

  /** Brings back the stored panes, each terminal with a fresh shell under what it showed before. */
  restore(): void {
    const { store, workspaces } = this.#options;
    for (const record of store.blocks.panes())
      this.#panes.set(record.id, new Pane({ ...record, command: null }));
    workspaces.reconcile([...this.#panes.keys()]);
    for (const pane of this.#panes.values()) {
      if (pane.record.view !== 'term') continue;
      const past = storedPast(ownShellId(pane.id), store.logs, DEFAULT_PANE_SIZE);
      try {
        this.#continue(pane, past, 'restored');
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        this.setStatus(pane, 'failed', error.message);
      }
    }
  }

  /** Saves every screen, and ends every process except `keep`. The panes stay in the store for the next start. */
  suspend(keep: readonly number[]): Promise<void> {
    for (const pane of this.#panes.values()) {
      pane.shell?.output.save();
      pane.sharedShell?.output.save();
    }
    const ids = [...this.#panes.keys()];
    this.#panes.clear();
    return this.#options.shells.end(ids, keep);
  }

  #continue(pane: Pane, past: Past, label: string): void {
    this.#startShell(pane, this.directoryOf(pane), past.size).output.recall(past, label);
  }

  #startShell(pane: Pane, cwd: string, size: Size): Shell {
    const program = pane.record.command ?? 'own';
    const shell = this.#options.shells.start({ id: ownShellId(pane.id), pane: pane.id, program, cwd, size });
    shell.exited.on((code) => this.setStatus(pane, code === 0 ? 'done' : 'failed'));
    pane.shell = shell;
    return shell;
  }
}
