// The life of panes: opening, closing, reopening, and coming back after a restart.
import { randomUUID } from 'node:crypto';
import type { PanelSlot } from '@shared/api/panels';
import type { PaneView } from '@shared/api/panes';
import type { Worktree } from '@shared/api/worktrees';
import { LOCAL } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { PaneId } from '@shared/ids';
import type { LaunchOptions } from '@shared/launch';
import { panesIn } from '@shared/layout';
import { CLOSED_PANES_KEPT, MAX_PANES } from '@shared/limits';
import { knownProvider } from '@shared/providers';
import type { Size } from '@shared/size';
import type { Workspace } from '@shared/state';
import type { Common } from '../../storage/common';
import type { PaneRecord } from '../../storage/database/block-store';
import type { Shells } from '../../terminal/shells/shells';
import type { RemotePlace } from '../../terminal/shells/sources';
import { agentTitle } from './agent-title';
import type { Claims } from './claim';
import { Pane } from './pane';
import type { Panes } from './panes';
import type { PaneRemains, Remains } from './remains';
import type { Restoring } from './restoring';
import { lastingShells } from './running';
import type { Statuses } from './statuses';
import type { Terminals } from './terminals';
import type { Tracker } from './tracker';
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
  /** What its title is made from, if not from that. */
  subject?: string | undefined;
  launch?: LaunchOptions | undefined;
  /** The past conversation that it goes on with. With an `id`, the store has that pane's transcript. */
  past?: Partial<Pick<PaneRecord, 'id' | 'reopenings' | 'private' | 'conversationId' | 'toldTo'>> | undefined;
  worktree?: Worktree | undefined;
  /** Its agent or command starts only at `Terminals.release`, or at its conversation's. */
  waiting?: boolean | undefined;
  ofProject?: boolean | undefined;
  openedBy?: PaneId | undefined;
  size: Size;
  place: Place;
}

export interface PaneLifecycleOptions extends Common<'system' | 'store'> {
  shells: Shells;
  workspaces: Workspaces;
  panes: Panes;
  tracker: Tracker;
  statuses: Statuses;
  remains: Remains;
  claims: Claims;
  terminals: Terminals;
  restoring: Restoring;
}

interface ClosedPane {
  record: PaneRecord;
  remains: PaneRemains;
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

/** A pane that waits gets its process from whatever it is waiting for. */
const needsShell = ({ record }: Pane): boolean => record.view === 'term' && !record.waiting;

export class PaneLifecycle {
  /** Oldest first. */
  readonly #closings: Closing[] = [];

  constructor(private readonly options: PaneLifecycleOptions) {
    options.terminals.finished.on((pane) => void this.close([pane]));
  }

  open(request: PaneRequest): Pane {
    checkAgentFields(request);
    const { provider, view } = request;
    const { store, workspaces, panes, terminals, tracker } = this.options;
    const taken = (): string[] => panes.all.map((pane) => tracker.titleOf(pane));
    const title =
      request.title || (provider && agentTitle(provider, request.subject ?? request.prompt ?? '', taken()));
    const command = provider !== undefined && view === 'term' ? [knownProvider(provider)] : request.command;
    this.#checkRoomFor(1);
    const pane = new Pane({
      id: PaneId.parse(randomUUID()),
      reopenings: 0,
      view,
      cwd: request.cwd,
      connection: request.remote?.connection.name ?? LOCAL,
      remoteCwd: request.remote?.cwd ?? null,
      durable: request.durable ?? false,
      title: title || null,
      titleGenerated: !request.title || request.openedBy !== undefined,
      command: command ?? null,
      running: null,
      offer: null,
      private: false,
      drawerOpen: false,
      drawerRatio: DEFAULT_DRAWER_RATIO,
      takenOver: false,
      terminalTakenOver: false,
      provider: provider ?? null,
      agentCwd: null,
      conversationId: null,
      openedBy: request.openedBy ?? null,
      teammateIn: null,
      worktree: request.worktree ?? null,
      waiting: request.waiting ?? false,
      firstMessage: (view === 'term' && request.prompt) || null,
      ofProject: request.ofProject ?? false,
      status: null,
      drawerRunning: null,
      drawerOffer: null,
      launch: request.launch ?? {},
      typedAgent: null,
      toldTo: 0,
      manager: false,
      ...request.past,
    });
    // The spawn is the only step that can fail, so it goes first and there is nothing to undo.
    if (view === 'term') terminals.start(pane, request.size);
    // A conversation that goes on here must not come back by Reopen too.
    const { conversationId } = pane.record;
    for (const { record } of this.#closings.flatMap((closing) => closing.panes))
      if (record.id === pane.id || (conversationId && record.conversationId === conversationId))
        this.#unlist(record.id);
    panes.add(pane);
    store.blocks.savePane(pane.record);
    workspaces.place(pane.id, request.place);
    panes.opened.emit(pane);
    return pane;
  }

  #checkRoomFor(count: number): void {
    const open = this.options.panes.all.length;
    const over = open + count - MAX_PANES;
    if (over > 0)
      throw new RequestError(409, `There are already ${open} panes; close ${over > 1 ? over : 'one'} first.`);
  }

  /** The panes that the next Reopen would bring back. */
  get lastClosed(): PaneRecord[] {
    return this.#closings.at(-1)?.panes.map(({ record }) => record) ?? [];
  }

  get reopenable(): PaneId[] {
    return this.#closings.flatMap(({ panes }) => panes.map(({ record }) => record.id));
  }

  /** Reopen will not bring these panes back, so what was kept for that can go. */
  forget(ids: readonly PaneId[]): void {
    for (const id of ids) this.#unlist(id);
    this.options.panes.deleted.emit([...ids]);
  }

  #unlist(id: PaneId): void {
    const index = this.#closings.findIndex(({ places }) => places.panes.includes(id));
    const closing = this.#closings[index];
    if (!closing) return;
    const panes = closing.panes.filter(({ record }) => record.id !== id);
    const places = { ...closing.places, panes: panes.map(({ record }) => record.id) };
    this.#closings.splice(index, 1, ...(panes.length > 0 ? [{ panes, places }] : []));
  }

  /**
   * Closes panes of one workspace, which one Reopen brings back together. They are gone at once. It resolves when
   * their processes, except `keep`, are gone too.
   */
  close(panes: readonly Pane[], keep: readonly number[] = []): Promise<void> {
    const { store, workspaces, remains } = this.options;
    const ids = panes.map(({ id }) => id);
    const hurryAt = performance.now() + SNAPSHOTS_MS;
    const closed = panes.map((pane) => ({
      record: pane.record,
      remains: remains.collect(pane, performance.now() > hurryAt),
      panels: store.panels.of(pane.id),
    }));
    const ending = this.#end(panes, keep);
    store.database.together(() => ids.forEach((id) => store.blocks.deletePane(id)));
    const places = workspaces.takeOut(ids);
    if (places) this.#closings.push({ panes: closed, places });
    while (this.#closings.length > CLOSED_PANES_KEPT || this.reopenable.length > MAX_PANES)
      this.#closings.shift();
    this.options.panes.deleted.emit(ids);
    return ending;
  }

  closeWorkspace(workspace: Workspace, keep?: readonly number[]): Promise<void> {
    const panes = panesIn(workspace).map((id) => this.options.panes.get(id));
    const ending = this.close(panes, keep);
    this.options.workspaces.delete(workspace);
    return ending;
  }

  /**
   * Undoes the last closing, and gives the pane that then has the keyboard. Each pane comes back as after a restart,
   * except that what closing revoked stays revoked: its token, and what the person had allowed its agent.
   */
  reopen(): PaneId {
    const { system, store, workspaces } = this.options;
    const closing = this.#closings.at(-1);
    if (!closing) throw new RequestError(409, 'There is no closed pane to reopen.');
    this.#checkRoomFor(closing.panes.length);
    const focused = workspaces.putBack(closing.places);
    this.#closings.pop();
    const panes = closing.panes.map(({ record, remains, panels }) => {
      const worktree = record.worktree && system.isDirectory(record.worktree.path) ? record.worktree : null;
      const pane = new Pane({ ...record, worktree, reopenings: record.reopenings + 1, teammateIn: null });
      this.options.panes.add(pane);
      store.blocks.savePane(pane.record);
      this.options.remains.keep(pane, remains);
      if (panels) store.panels.save(pane.id, panels);
      return pane;
    });
    const stopped = panes.filter(needsShell);
    for (const pane of panes) this.#welcomeBack(pane);
    this.#startAfresh(stopped);
    return focused;
  }

  /** Brings back the stored panes, each terminal with its durable shell, or ready for a fresh one under what it showed. */
  restore(): void {
    const { store, workspaces, panes, terminals } = this.options;
    for (const record of store.blocks.panes()) panes.add(new Pane(record));
    workspaces.reconcile(panes.all.map(({ id }) => id));
    const stopped = panes.all.filter(needsShell);
    for (const pane of panes.all) this.#welcomeBack(pane);
    for (const pane of panes.all) this.options.claims.resume(pane);
    this.#startAfresh(stopped.filter((pane) => !terminals.resume(pane)));
  }

  #startAfresh(panes: readonly Pane[]): void {
    const { store, restoring } = this.options;
    store.database.together(() => restoring.begin(panes));
    restoring.startShowing();
  }

  #welcomeBack(pane: Pane): void {
    const { panes, statuses } = this.options;
    if (!needsShell(pane)) statuses.cutOff(pane);
    if (pane.record.view === 'agent' && pane.record.connection === LOCAL) panes.folders.check(pane);
    panes.opened.emit(pane);
  }

  /** Saves every screen, and ends all but durable shells and `keep`. The panes stay in the store for the next start. */
  suspend(keep: readonly number[]): Promise<void> {
    const { panes, shells } = this.options;
    for (const pane of panes.all) {
      pane.shell?.output.save();
      pane.sharedShell?.output.save();
      for (const shell of lastingShells(pane)) shells.processTrees.leave(shell);
    }
    return this.#end(panes.all, keep);
  }

  #end(panes: readonly Pane[], keep: readonly number[]): Promise<void> {
    const ids = panes.map(({ id }) => id);
    for (const pane of panes) this.options.panes.remove(pane);
    return this.options.shells.processTrees.end(ids, keep);
  }
}
