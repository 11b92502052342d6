// The panes that are open, and the only code that changes one. `PaneLifecycle` opens and closes them.
import { RequestError } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import { Signal } from '@shared/signal';
import type { Common } from '../../storage/common';
import type { PaneRecord, StatusRecord } from '../../storage/database/block-store';
import type { Shell } from '../../terminal/shells/shell';
import { Folders } from './folders';
import type { Pane } from './pane';
import type { Workspaces } from './workspaces';

export interface PanesOptions extends Common<'system' | 'store' | 'changed'> {
  workspaces: Workspaces;
}

export class Panes {
  /** A pane has been opened, restored or reopened. */
  readonly opened = new Signal<Pane>();
  /** A pane's record has been written. */
  readonly updated = new Signal();
  /** The person has gone to a pane, or its own terminal has come onto one of their screens. */
  readonly shown = new Signal<Pane>();
  /** A pane has been closed, or Tandem is quitting. */
  readonly closed = new Signal<Pane>();
  /** These panes have been closed and taken out of the store, which quitting does not do. */
  readonly deleted = new Signal<PaneId[]>();
  /** A terminal pane has a new process of its own. */
  readonly shellStarted = new Signal<{ pane: Pane; shell: Shell }>();
  readonly folders: Folders;
  readonly #panes = new Map<PaneId, Pane>();

  constructor(private readonly options: PanesOptions) {
    this.folders = new Folders(options.system, options.workspaces, options.changed);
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

  /** False once it has closed, even if it has been reopened: that makes another `Pane` with the same id. */
  isOpen(pane: Pane): boolean {
    return this.find(pane.id) === pane;
  }

  /** For work that has waited, during which its pane may have closed. */
  stillOpen(pane: Pane): Pane {
    if (!this.isOpen(pane)) throw new RequestError(404, `There is no pane ${pane.id}.`);
    return pane;
  }

  findShell(id: ShellId): { pane: Pane; shell: Shell } | undefined {
    for (const pane of this.#panes.values()) {
      const shell = [pane.shell, pane.sharedShell].find((candidate) => candidate?.id === id);
      if (shell) return { pane, shell };
    }
    return undefined;
  }

  /** The pane's directory or, if that has gone, the nearest thing to it that exists. */
  directoryOf(pane: Pane): string {
    return this.folders.nearest(pane);
  }

  add(pane: Pane): void {
    this.#panes.set(pane.id, pane);
  }

  remove(pane: Pane): void {
    this.folders.forget(pane);
    this.#panes.delete(pane.id);
    this.closed.emit(pane);
  }

  /** Nothing is stored for a pane that has closed, or that is being opened and will be stored in a moment. */
  update(pane: Pane, changes: Partial<Omit<PaneRecord, 'id' | 'view' | 'status'>>): void {
    if (!this.#write(pane, changes)) return;
    this.updated.emit();
    this.options.changed.emit();
  }

  /** As `update`, but with no `updated`: a status changes often, and neither access nor a worktree depends on it. */
  setStatus(pane: Pane, status: StatusRecord): void {
    if (this.#write(pane, { status })) this.options.changed.emit();
  }

  setShell(pane: Pane, shell: Shell): void {
    Object.assign(pane, { shell });
    this.shellStarted.emit({ pane, shell });
    this.options.changed.emit();
  }

  setSharedShell(pane: Pane, sharedShell: Shell | undefined): void {
    Object.assign(pane, { sharedShell });
    this.options.changed.emit();
  }

  #write(pane: Pane, changes: Partial<PaneRecord>): boolean {
    Object.assign(pane, { record: { ...pane.record, ...changes } });
    if (this.isOpen(pane)) this.options.store.blocks.savePane(pane.record);
    return this.isOpen(pane);
  }
}
