// The life of panes: opening, changing, closing, and coming back after a restart.
import { randomUUID } from 'node:crypto';
import type { PanelSlot } from '@shared/api/panels';
import type { PaneStatus, PaneSummary, PaneView } from '@shared/api/panes';
import type { Worktree } from '@shared/api/worktrees';
import { LOCAL } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { PaneId, type ShellId } from '@shared/ids';
import { panesIn } from '@shared/layout';
import { CLOSED_PANES_KEPT, MAX_PANES } from '@shared/limits';
import { knownProvider } from '@shared/providers';
import { Signal } from '@shared/signal';
import type { Size } from '@shared/size';
import type { Workspace } from '@shared/state';
import { commandLine } from '@system/paths';
import { loginShell } from '@system/programs';
import type { System } from '@system/system';
import type { PaneRecord } from '../../storage/database/block-store';
import type { Store } from '../../storage/database/store';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import type { RemotePlace } from '../../terminal/shells/sources';
import { agentTitle } from './agent-title';
import { Folders } from './folders';
import { Pane } from './pane';
import { collectRemains, type Remains, storeRemains } from './remains';
import { Restoring } from './restoring';
import type { TerminalAgents } from './terminal-agents';
import { Terminals } from './terminals';
import { type FormerPlaces, type Place, type Workspaces } from './workspaces';

export interface PaneRequest {
  view: PaneView;
  cwd: string;
  remote?: RemotePlace | undefined;
  durable?: boolean | undefined;
  title?: string | undefined;
  command?: string[] | undefined;
  provider?: string | undefined;
  /** The provider's first message. */
  prompt?: string | undefined;
  worktree?: Worktree | undefined;
  openedBy?: PaneId | undefined;
  size: Size;
  place: Place;
}

export interface PanesOptions {
  system: System;
  store: Store;
  shells: Shells;
  agents: TerminalAgents;
  workspaces: Workspaces;
  changed: Signal;
}

interface ClosedPane {
  record: PaneRecord;
  remains: Remains;
  panels: PanelSlot[] | undefined;
}

/** What one Reopen undoes: the closing of a pane, a tab or a workspace. */
interface Closing {
  panes: ClosedPane[];
  places: FormerPlaces;
}

const DEFAULT_DRAWER_RATIO = 0.4;
/** Closing many panes spends this long on snapshots of their screens, and takes the rest from the store. */
const SNAPSHOTS_MS = 30;

function checkAgentFields({ provider, prompt, command }: PaneRequest): void {
  if (prompt && provider === undefined)
    throw new RequestError(400, 'prompt: name the provider that it is for.');
  if (command && provider !== undefined)
    throw new RequestError(400, 'command: a pane runs either a command or a provider.');
}

export class Panes {
  /** Also when it is restored or reopened. */
  readonly opened = new Signal<Pane>();
  /** A pane's record has been written. */
  readonly updated = new Signal();
  /** Also when Tandem quits. */
  readonly closed = new Signal<Pane>();
  /** These have been closed for good, unless they are reopened. */
  readonly deleted = new Signal<PaneId[]>();
  /** A terminal pane has a new process of its own. */
  readonly shellStarted = new Signal<{ pane: Pane; shell: Shell }>();
  readonly terminals: Terminals;
  readonly restoring: Restoring;
  readonly folders: Folders;
  readonly #options: PanesOptions;
  readonly #panes = new Map<PaneId, Pane>();
  /** Oldest first. */
  readonly #closings: Closing[] = [];

  constructor(options: PanesOptions) {
    this.#options = options;
    this.folders = new Folders(options.system, options.workspaces, options.changed);
    this.terminals = new Terminals(this, options);
    this.restoring = new Restoring(options.workspaces, (pane) => this.startAfresh(pane));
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

  summary(pane: Pane): PaneSummary {
    return pane.summary(this.#options.workspaces.locate(pane.id).workspace.id);
  }

  /** The pane's directory or, if that has gone, the nearest thing to it that exists. */
  directoryOf(pane: Pane): string {
    return this.folders.nearest(pane);
  }

  open(request: PaneRequest): Pane {
    checkAgentFields(request);
    const { provider, view } = request;
    if (provider === undefined) return this.#add(request);
    const taken = this.all.map(({ title }) => title);
    const title = request.title || agentTitle(provider, request.prompt ?? '', taken);
    return this.#add({ ...request, title, command: view === 'term' ? [knownProvider(provider)] : undefined });
  }

  #add(request: PaneRequest): Pane {
    const { store, workspaces } = this.#options;
    this.#checkRoomFor(1);
    const pane = new Pane({
      id: PaneId.parse(randomUUID()),
      reopenings: 0,
      view: request.view,
      cwd: request.cwd,
      connection: request.remote?.connection.name ?? LOCAL,
      remoteCwd: request.remote?.cwd ?? null,
      durable: request.durable ?? false,
      title: request.title || null,
      command: request.command ?? null,
      running: null,
      offer: null,
      private: false,
      drawerOpen: false,
      drawerRatio: DEFAULT_DRAWER_RATIO,
      takenOver: false,
      terminalTakenOver: false,
      provider: request.provider ?? null,
      agentCwd: null,
      conversationId: null,
      openedBy: request.openedBy ?? null,
      teammateIn: null,
      worktree: request.worktree ?? null,
    });
    // The spawn is the only step that can fail, so it goes first and there is nothing to undo.
    if (request.view === 'term') this.terminals.start(pane, request.size, request.prompt);
    this.#panes.set(pane.id, pane);
    store.blocks.savePane(pane.record);
    workspaces.place(pane.id, request.place);
    this.opened.emit(pane);
    return pane;
  }

  #checkRoomFor(count: number): void {
    const over = this.#panes.size + count - MAX_PANES;
    if (over > 0)
      throw new RequestError(
        409,
        `There are already ${this.#panes.size} panes; close ${over > 1 ? over : 'one'} first.`,
      );
  }

  update(pane: Pane, changes: Partial<Omit<PaneRecord, 'id' | 'view'>>): void {
    if (!this.isOpen(pane)) return;
    pane.record = { ...pane.record, ...changes };
    this.#options.store.blocks.savePane(pane.record);
    this.updated.emit();
    this.#options.changed.emit();
  }

  /** `seen` is the result that this status replaces because the person has looked at it. */
  setStatus(pane: Pane, status: PaneStatus, message: string | null = null, seen?: Pane['seenResult']): void {
    const { reported } = pane;
    if (reported.status === status && reported.message === message) return;
    pane.seenResult = seen;
    pane.reported = { status, message, sinceMs: reported.status === status ? reported.sinceMs : Date.now() };
    this.#options.changed.emit();
  }

  get reopenable(): PaneId[] {
    return this.#closings.flatMap(({ panes }) => panes.map(({ record }) => record.id));
  }

  /**
   * Closes panes of one workspace, which one Reopen brings back together. They are gone at once. It resolves when
   * their processes, except `keep`, are gone too.
   */
  close(panes: readonly Pane[], keep: readonly number[] = []): Promise<void> {
    const { store, workspaces } = this.#options;
    const ids = panes.map(({ id }) => id);
    const hurryAt = performance.now() + SNAPSHOTS_MS;
    const closed = panes.map((pane) => ({
      record: pane.record,
      remains: collectRemains(store, pane, performance.now() > hurryAt),
      panels: store.panels.of(pane.id),
    }));
    const ending = this.#end(panes, keep);
    store.database.together(() => ids.forEach((id) => store.blocks.deletePane(id)));
    const places = workspaces.takeOut(ids);
    if (places) this.#closings.push({ panes: closed, places });
    while (this.#closings.length > CLOSED_PANES_KEPT || this.reopenable.length > MAX_PANES)
      this.#closings.shift();
    this.deleted.emit(ids);
    return ending;
  }

  closeWorkspace(workspace: Workspace, keep?: readonly number[]): Promise<void> {
    const panes = panesIn(workspace).map((id) => this.get(id));
    const ending = this.close(panes, keep);
    this.#options.workspaces.delete(workspace);
    return ending;
  }

  /**
   * Undoes the last closing, and gives the pane that then has the keyboard. Each pane comes back as after a restart,
   * except that what closing revoked stays revoked: its token, and what the person had allowed its agent.
   */
  reopen(): PaneId {
    const { system, store, workspaces } = this.#options;
    const closing = this.#closings.at(-1);
    if (!closing) throw new RequestError(409, 'There is no closed pane to reopen.');
    this.#checkRoomFor(closing.panes.length);
    const focused = workspaces.putBack(closing.places);
    this.#closings.pop();
    const panes = closing.panes.map(({ record, remains, panels }) => {
      const worktree = record.worktree && system.isDirectory(record.worktree.path) ? record.worktree : null;
      const pane = new Pane({ ...record, worktree, reopenings: record.reopenings + 1, teammateIn: null });
      pane.remains = remains;
      this.#panes.set(pane.id, pane);
      store.blocks.savePane(pane.record);
      storeRemains(store, pane);
      if (panels) store.panels.save(pane.id, panels);
      return pane;
    });
    for (const pane of panes) this.#welcomeBack(pane);
    this.restoring.begin(panes.filter(({ record }) => record.view === 'term'));
    return focused;
  }

  /** Brings back the stored panes, each terminal with its durable shell, or a fresh one under what it showed before. */
  restore(): void {
    const { store, workspaces } = this.#options;
    for (const record of store.blocks.panes()) this.#panes.set(record.id, new Pane(record));
    workspaces.reconcile([...this.#panes.keys()]);
    for (const pane of this.#panes.values()) this.#welcomeBack(pane);
    this.restoring.begin(
      this.all.filter((pane) => pane.record.view === 'term' && !this.terminals.resume(pane)),
    );
  }

  #welcomeBack(pane: Pane): void {
    if (pane.record.view === 'agent' && pane.record.connection === LOCAL) this.folders.check(pane);
    this.opened.emit(pane);
  }

  /** For a terminal pane whose process did not live to see this run, or ended when the pane closed. */
  startAfresh(pane: Pane): void {
    const { provider, agentCwd, cwd, connection } = pane.record;
    // An agent's offer waits for its folder. A command would be typed into a shell that is somewhere else.
    const displaced = connection === LOCAL && !provider && !this.#options.system.canEnter(cwd);
    this.update(pane, {
      offer: displaced ? null : this.#offerFor(pane.record),
      agentCwd: provider ? (agentCwd ?? cwd) : null,
      command: null,
      running: null,
    });
    if (provider) this.folders.check(pane);
    this.terminals.restore(pane, displaced ? cwd : undefined);
  }

  /** Saves every screen, and ends all but durable shells and `keep`. The panes stay in the store for the next start. */
  suspend(keep: readonly number[]): Promise<void> {
    for (const pane of this.#panes.values()) {
      pane.shell?.output.save();
      pane.sharedShell?.output.save();
      if (pane.shell && pane.outlivesQuit) this.#options.shells.processTrees.leave(pane.shell);
    }
    return this.#end(this.all, keep);
  }

  #end(panes: readonly Pane[], keep: readonly number[]): Promise<void> {
    const ids = panes.map(({ id }) => id);
    for (const pane of panes) {
      this.restoring.forget(pane);
      this.folders.forget(pane);
      this.#panes.delete(pane.id);
      this.closed.emit(pane);
    }
    return this.#options.shells.processTrees.end(ids, keep);
  }

  /** Nothing is ever run again unasked, not even a pane's own command. */
  #offerFor({ view, provider, command, running, offer }: PaneRecord): string | null {
    const { system } = this.#options;
    if (view === 'term' && provider) return provider;
    return command ? commandLine(system, loginShell(system), command) : (running ?? offer);
  }
}
