// Workspaces and their tabs: where each pane is, and which one has the keyboard. It knows panes only by id.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { isEqual } from 'es-toolkit';
import { RequestError } from '@shared/errors';
import { type MachineId, type PaneId, TabId, WorkspaceId } from '@shared/ids';
import {
  equalised,
  type Edge,
  insertBeside,
  keepPanes,
  type Layout,
  panesIn,
  panesOf,
  putBack,
  siblingOf,
  swapPanes,
  withRatio,
} from '@shared/layout';
import { MAX_WORKSPACES } from '@shared/limits';
import { Signal } from '@shared/signal';
import type { Tab, Workspace } from '@shared/state';
import type { Store } from '../../storage/database/store';

export type Place = { beside: PaneId; edge: Edge } | { workspace: WorkspaceId };

/** Where some panes were. The rest of their tabs and of their workspace may have changed or gone since. */
export interface FormerPlaces {
  panes: readonly PaneId[];
  /** Their workspace, as it was with them in it. */
  workspace: Workspace;
  position: number;
}

export class Workspaces {
  /** A workspace has been written: its settings, or which panes it has and where. */
  readonly updated = new Signal();
  /** Never empty. */
  readonly all: Workspace[];
  /** The workspace that was made because the last had been closed. Reopen removes it, unless it has been used. */
  #placeholder: Workspace | undefined;

  constructor(
    private readonly store: Store,
    private readonly changed: Signal,
    private readonly home: string,
  ) {
    this.all = store.workspaces.all();
    if (this.all.length === 0) this.create(home);
  }

  get active(): Workspace {
    const wanted = this.store.instance.record.activeWorkspace;
    return this.all.find(({ id }) => id === wanted) ?? this.all[0] ?? this.create(this.home);
  }

  get activeMachine(): MachineId | null {
    return this.store.instance.record.activeMachine;
  }

  get(id: WorkspaceId): Workspace {
    const workspace = this.all.find((candidate) => candidate.id === id);
    if (!workspace) throw new RequestError(404, `There is no workspace ${id}.`);
    return workspace;
  }

  locate(pane: PaneId): { workspace: Workspace; tab: Tab } {
    return this.#findTab((tab) => panesOf(tab.layout).includes(pane), `There is no pane ${pane}.`);
  }

  /** Removes panes of one workspace, and tells where they were. */
  takeOut(panes: readonly PaneId[]): FormerPlaces | undefined {
    if (!panes[0]) return undefined;
    const { workspace } = this.locate(panes[0]);
    const places = { panes, workspace: structuredClone(workspace), position: this.all.indexOf(workspace) };
    for (const pane of panes) this.#detach(pane);
    this.#save(workspace);
    return places;
  }

  /** Undoes `takeOut`, making their tabs and workspace again if need be. Gives the pane that it focuses. */
  putBack({ panes, workspace: former, position }: FormerPlaces): PaneId {
    const home = this.all.find(({ id }) => id === former.id) ?? this.#revive(former, position);
    const touched = new Set([home]);
    const focused: PaneId[] = [];
    for (const [index, was] of former.tabs.entries()) {
      const part = keepPanes(was.layout, (pane) => panes.includes(pane));
      if (!part) continue;
      const returning = panesOf(part);
      const first = returning.find((pane) => pane === was.focused) ?? returning[0] ?? was.focused;
      focused[was.id === former.activeTab ? 'unshift' : 'push'](first);
      const workspace = this.all.find(({ tabs }) => tabs.some(({ id }) => id === was.id));
      const tab = workspace?.tabs.find(({ id }) => id === was.id);
      if (workspace && tab) {
        for (const pane of returning) tab.layout = putBack(tab.layout, was.layout, pane);
        tab.zoomed = false;
        touched.add(workspace);
      } else home.tabs.splice(index, 0, { ...was, layout: part, focused: first });
    }
    for (const workspace of touched) this.#save(workspace);
    const [pane = panes[0] as PaneId] = focused;
    this.focus(pane);
    return pane;
  }

  #revive(former: Workspace, position: number): Workspace {
    this.#checkRoom();
    const workspace = { ...former, tabs: [], activeTab: null };
    this.all.splice(position, 0, workspace);
    this.#save(workspace);
    this.store.workspaces.order(this.all.map(({ id }) => id));
    if (this.#placeholder) this.delete(this.#placeholder);
    return workspace;
  }

  #checkRoom(): void {
    if (this.all.length >= MAX_WORKSPACES)
      throw new RequestError(409, `There are already ${MAX_WORKSPACES} workspaces; close one first.`);
  }

  create(folder: string, name?: string): Workspace {
    this.#checkRoom();
    const workspace: Workspace = {
      id: WorkspaceId.parse(randomUUID()),
      name: name || this.#unusedName(folder === this.home ? 'Home' : basename(folder) || folder),
      folder,
      tabs: [],
      activeTab: null,
      teamwork: false,
    };
    this.all.push(workspace);
    this.#save(workspace);
    return workspace;
  }

  update(workspace: Workspace, changes: Partial<Pick<Workspace, 'name' | 'folder' | 'teamwork'>>): void {
    workspace.teamwork = changes.teamwork ?? workspace.teamwork;
    workspace.name = changes.name ?? workspace.name;
    workspace.folder = changes.folder ?? workspace.folder;
    this.#save(workspace);
  }

  /** With `machine`, that is shown, and the workspace is the one to come back to. */
  activate(workspace: Workspace, machine: MachineId | null = null): void {
    const { activeWorkspace, activeMachine } = this.store.instance.record;
    if (activeWorkspace === workspace.id && activeMachine === machine) return;
    this.store.instance.update({ activeWorkspace: workspace.id, activeMachine: machine });
    this.changed.emit();
  }

  /** Takes the current tab and the focused panes from a copy of a workspace that differs in nothing else. */
  refocus(copy: Workspace): void {
    const workspace = this.get(copy.id);
    if (isEqual(workspace, copy)) return;
    workspace.activeTab = copy.activeTab;
    for (const [index, tab] of workspace.tabs.entries())
      tab.focused = copy.tabs[index]?.focused ?? tab.focused;
    this.#save(workspace);
  }

  /** The workspace's panes must be closed first. */
  delete(workspace: Workspace): void {
    this.all.splice(this.all.indexOf(workspace), 1);
    this.store.workspaces.delete(workspace.id);
    if (this.#placeholder === workspace) this.#placeholder = undefined;
    if (this.all.length === 0) this.#placeholder = this.create(this.home);
    this.changed.emit();
  }

  tab(id: TabId): { workspace: Workspace; tab: Tab } {
    return this.#findTab((candidate) => candidate.id === id, `There is no tab ${id}.`);
  }

  updateTab(
    id: TabId,
    changes: {
      title?: string;
      position?: number;
      zoomed?: boolean;
      equalise?: true;
      divider?: { path: string; ratio: number };
    },
  ): void {
    const { workspace, tab } = this.tab(id);
    if (changes.title !== undefined) tab.title = changes.title || null;
    if (changes.zoomed !== undefined) tab.zoomed = changes.zoomed && !('pane' in tab.layout);
    if (changes.equalise) tab.layout = equalised(tab.layout);
    if (changes.divider) tab.layout = withRatio(tab.layout, changes.divider.path, changes.divider.ratio);
    if (changes.position !== undefined) {
      workspace.tabs.splice(workspace.tabs.indexOf(tab), 1);
      workspace.tabs.splice(changes.position, 0, tab);
    }
    this.#save(workspace);
  }

  /** Gives a pane's tab a name, and another layout of the same panes. */
  arrange(pane: PaneId, layout: Layout, title: string | null): void {
    const { workspace, tab } = this.locate(pane);
    Object.assign(tab, { layout, title });
    this.#save(workspace);
  }

  /** Placing a pane never moves the keyboard, so one opened by a program cannot catch a person's typing. */
  place(pane: PaneId, place: Place, own?: Pick<Tab, 'id' | 'title'>): void {
    if ('beside' in place) {
      const { workspace, tab } = this.locate(place.beside);
      tab.layout = insertBeside(tab.layout, place.beside, place.edge, pane);
      tab.zoomed = false;
      this.#save(workspace);
      return;
    }
    const workspace = this.get(place.workspace);
    const tab: Tab = {
      id: own?.id ?? TabId.parse(randomUUID()),
      title: own?.title ?? null,
      layout: { pane },
      focused: pane,
      zoomed: false,
    };
    workspace.tabs.push(tab);
    workspace.activeTab ??= tab.id;
    this.#save(workspace);
  }

  remove(pane: PaneId): void {
    this.#save(this.#detach(pane));
  }

  #detach(pane: PaneId): Workspace {
    const { workspace, tab } = this.locate(pane);
    const rest = keepPanes(tab.layout, (other) => other !== pane);
    if (rest) {
      if (tab.focused === pane) tab.focused = siblingOf(tab.layout, pane)?.beside ?? tab.focused;
      tab.layout = rest;
      tab.zoomed = false;
    } else {
      const index = workspace.tabs.indexOf(tab);
      workspace.tabs.splice(index, 1);
      if (workspace.activeTab === tab.id) {
        workspace.activeTab = (workspace.tabs[index] ?? workspace.tabs.at(-1))?.id ?? null;
      }
    }
    return workspace;
  }

  move(pane: PaneId, place: Place): void {
    if ('beside' in place && place.beside === pane)
      throw new RequestError(400, 'target: a pane cannot move beside itself.');
    // Both ends are checked before anything changes.
    if ('beside' in place) this.locate(place.beside);
    else this.get(place.workspace);
    const { tab } = this.locate(pane);
    // A pane that is alone in its tab takes the tab, and so its name, along.
    const own = 'pane' in tab.layout ? tab : undefined;
    this.remove(pane);
    this.place(pane, place, own);
  }

  swap(a: PaneId, b: PaneId): void {
    const [first, second] = [this.locate(a), this.locate(b)];
    for (const { workspace, tab } of first.tab === second.tab ? [first] : [first, second]) {
      tab.layout = swapPanes(tab.layout, a, b);
      if (!panesOf(tab.layout).includes(tab.focused)) tab.focused = tab.focused === a ? b : a;
      this.#save(workspace);
    }
  }

  focus(pane: PaneId): void {
    const { workspace, tab } = this.locate(pane);
    if (tab.focused !== pane || workspace.activeTab !== tab.id) {
      if (tab.focused !== pane) tab.zoomed = false;
      tab.focused = pane;
      workspace.activeTab = tab.id;
      this.#save(workspace);
    }
    this.activate(workspace);
  }

  /** Makes the layouts hold exactly these panes. A crash can fall between saving a pane and saving its tab. */
  reconcile(panes: readonly PaneId[]): void {
    const placed = this.all.flatMap(panesIn);
    for (const [index, pane] of placed.entries()) {
      if (!panes.includes(pane) || placed.indexOf(pane) !== index) this.remove(pane);
    }
    for (const pane of panes) if (!placed.includes(pane)) this.place(pane, { workspace: this.active.id });
  }

  #unusedName(wanted: string): string {
    let name = wanted;
    for (let number = 2; this.all.some((workspace) => workspace.name === name); number++)
      name = `${wanted} ${number}`;
    return name;
  }

  #findTab(matches: (tab: Tab) => boolean, otherwise: string): { workspace: Workspace; tab: Tab } {
    for (const workspace of this.all) {
      const tab = workspace.tabs.find(matches);
      if (tab) return { workspace, tab };
    }
    throw new RequestError(404, otherwise);
  }

  #save(workspace: Workspace): void {
    if (workspace === this.#placeholder) this.#placeholder = undefined;
    this.store.workspaces.save(workspace);
    this.updated.emit();
    this.changed.emit();
  }
}
