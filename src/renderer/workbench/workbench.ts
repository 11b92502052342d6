// What every part of the workspace page shares: the client, the state, the live terminal views and the features. The
// page has a workbench for each machine, so ids that repeat across machines never meet.
import { pick } from 'es-toolkit';
import { type ComponentType, createContext, type ReactElement, useContext } from 'react';
import { flushSync } from 'react-dom';
import type { Command } from 'tandem-extension';
import { createStore, type StoreApi, useStore } from 'zustand';
import type { CallName, Input, Output } from '@shared/api';
import type { PanelSlot } from '@shared/api/panels';
import { type AddedCommandId, type Command as OwnCommand, type CommandId, COMMANDS } from '@shared/commands';
import { messageOf } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import { applyPatch } from '@shared/patch';
import type { Shortcut } from '@shared/shortcuts';
import { Signal } from '@shared/signal';
import type { AppState, MachineState, PaneState } from '@shared/state';
import type { Viewpoint } from '@shared/viewpoint';
import type { Client } from '../client/client';
import { OwnViewpoint } from '../client/own-viewpoint';
import type { Place } from '../client/place';
import { share } from '../client/share';
import type { TerminalView } from '../terminal/terminal-view';
import type { EntryActions } from '../transcript/entry-actions';
import { liveList } from '../ui/live-list';
import { currentPane } from './current';
import type { Outlets, Panel, PaneView } from './outlets';

/** What a command does. `pane` is the one it is about: the focused one, unless it came from another pane's button. */
export type Action = (workbench: Workbench, pane: PaneState | undefined) => unknown;

/** An action that does nothing while there is no pane. */
export function onPane(action: (workbench: Workbench, pane: PaneState) => unknown): Action {
  return (workbench, pane) => pane && action(workbench, pane);
}

/** What a folder of `features` adds to the workbench. `pages/workspace/features.ts` lists them. */
export interface Feature {
  commands?: Partial<Record<CommandId, Action>>;
  panels?: readonly Panel[];
  paneView?: PaneView;
  outlets?: { [Name in keyof Outlets]?: ComponentType<Outlets[Name]> };
  /** The page is first drawn once this has resolved. */
  start?(workbench: Workbench): Promise<void>;
  /** Buttons for the entries of a pane's transcripts. */
  entryActions?(workbench: Workbench, pane: PaneId): Partial<EntryActions>;
  /** Puts a quote from a terminal in a message. With no message to put it in, it returns nothing, and the next feature is asked. */
  takeQuote?(workbench: Workbench, quote: string, from: PaneState | undefined): Promise<unknown> | undefined;
}

/** A command that an extension has added. */
export type AddedCommand = Command & { id: AddedCommandId };

export interface UiState {
  app: AppState;
  /** The other machine that this workbench is for, if not this one. */
  machine: MachineState | null;
  /** Its panes are the ones that the page shows. */
  onScreen: boolean;
  systemDark: boolean;
  /** The page can be seen, and shows this machine's panes or one of its dialogs. */
  pageVisible: boolean;
  sidebarOpen: boolean;
  /** The panes in which the drawer, and not the terminal, last had the keyboard. */
  drawerFocused: Readonly<Record<PaneId, boolean>>;
  /** Every kind of panel that a pane may offer. */
  panels: readonly Panel[];
  arrangements: Readonly<Record<PaneId, readonly PanelSlot[]>>;
  /** The pane whose view has taken the room of its panels, and what to tell someone who asks for them. */
  panelsHidden: { pane: PaneId; reason: string } | null;
  /** The first key of a chord, while its second is awaited. */
  chord: Shortcut | null;
  /** The panes that the person has been in, the latest first. */
  visited: readonly PaneId[];
  /** What is typed in one of these panes goes to the others of its tab. `agent` is what ran there when it was added. */
  together: readonly { pane: PaneId; agent: string | null }[];
  /** An entry that its conversation is to scroll to. */
  sought: { pane: PaneId; entry: number } | null;
  /** The one modal dialog or menu. While there is one, it has the keyboard. */
  dialog: ReactElement | null;
  /** Why the last action failed. It goes after a while, with the next command, or when what failed works. */
  error: string | null;
  /** Something that was lost or left undone. A later action cannot mend that, so the warning stays until dismissed. */
  warning: string | null;
}

/** These are the same in every workbench of a page. */
const PAGE_WIDE = ['dialog', 'error', 'warning', 'sidebarOpen', 'systemDark'] as const;

/** It also changes whenever any machine's state does. */
export interface PageState {
  /** This machine's comes first. */
  workbenches: readonly Workbench[];
  shown: Workbench;
  /** Those that last opened a dialog, and last failed. */
  dialogBy: Workbench;
  errorBy: Workbench;
}

/** The narrowest that the desktop's window can be. A phone is narrower, and has no room for the sidebar. */
const SIDEBAR_FROM_PX = 520;

export class Workbench {
  readonly store: StoreApi<UiState>;
  readonly page: StoreApi<PageState>;
  /** This machine's workbench. */
  readonly home: Workbench;
  readonly views = new Map<ShellId, TerminalView>();
  readonly addedCommands = liveList<AddedCommand>();
  /** The moment to save anything unsaved, since a command may close a pane, reload or quit. */
  readonly beforeCommand = new Signal();
  readonly #viewpoint: OwnViewpoint;
  /** The operation whose failure was last shown. */
  #failed: { operation: CallName; error: string } | undefined;
  #lastViewNumber = 0;

  /** `start` is the place that the page was opened at. */
  constructor(
    readonly client: Client,
    first: AppState,
    readonly features: readonly Feature[],
    { home, start }: { home?: Workbench; start?: Place | undefined } = {},
  ) {
    const viewpoint = (this.#viewpoint = new OwnViewpoint(client, first, start));
    this.home = home ?? this;
    this.page =
      home?.page ?? createStore(() => ({ workbenches: [this], shown: this, dialogBy: this, errorBy: this }));
    this.store = createStore<UiState>(() => ({
      app: viewpoint.app,
      machine: null,
      onScreen: !home,
      systemDark: false,
      pageVisible: false,
      sidebarOpen: innerWidth >= SIDEBAR_FROM_PX,
      drawerFocused: {},
      panels: features.flatMap(({ panels = [] }) => panels),
      arrangements: {},
      panelsHidden: null,
      chord: null,
      visited: [],
      together: [],
      sought: null,
      dialog: null,
      error: null,
      warning: null,
      ...(home && pick(home.state, PAGE_WIDE)),
    }));
    client.messages.on((message) => {
      if (message.type !== 'state' && message.type !== 'patch') return;
      const { served } = viewpoint;
      const next =
        message.type === 'state' ? share(served, message.state) : applyPatch(served, message.patch);
      this.set({ app: viewpoint.take(next) });
      this.#noteVisit();
    });
    this.#noteVisit();
  }

  get state(): UiState {
    return this.store.getState();
  }

  /** Every machine's workbench, with this one among them. */
  get all(): readonly Workbench[] {
    return this.page.getState().workbenches;
  }

  set(changes: Partial<UiState>): void {
    const wide = PAGE_WIDE.filter((key) => key in changes);
    const by = { ...(changes.dialog && { dialogBy: this }), ...(changes.error && { errorBy: this }) };
    if (changes.dialog ?? changes.error) this.page.setState(by);
    this.store.setState(changes);
    if (wide.length > 0)
      for (const other of this.all) if (other !== this) other.store.setState(pick(changes, wide));
    if (changes.app ?? 'dialog' in changes) this.page.setState({});
  }

  /** An id that differs from the same one on any other machine, for what a feature keeps for the whole page. */
  keyOf<Id extends string>(id: Id): Id {
    return this.client.machine ? (`${this.client.machine} ${id}` as Id) : id;
  }

  /** Has the services act on what this page shows, until the person goes to another page. */
  lead(): void {
    this.#viewpoint.lead();
    if (this.home !== this) this.home.lead();
  }

  /** Brings this machine on screen, at once, so that the next key is for it. */
  show(): void {
    const { home, client, state } = this;
    this.lead();
    if (!state.onScreen)
      home.moveAhead(
        { machine: client.machine ?? null },
        home.ask('machines.show', { machine: client.machine }),
      );
  }

  /** Shows the effect of a call that moves the focus, without waiting for its answer. */
  moveAhead(to: Partial<Viewpoint>, call: Promise<unknown>): void {
    this.set({ app: this.#viewpoint.moveAhead(to, call) });
    this.#noteVisit();
  }

  run(command: CommandId, pane?: PaneState): void {
    void this.perform(command, pane);
  }

  /** Runs a command, and resolves when its action has finished or failed. */
  perform(command: CommandId, pane = currentPane(this.state.app)): Promise<unknown> {
    const { acts }: OwnCommand = COMMANDS[command];
    this.set({ error: null });
    this.beforeCommand.emit();
    if (acts === 'here' && this.home !== this) return this.home.perform(command);
    this.lead();
    if (!acts && !this.state.onScreen) flushSync(() => this.show());
    const action = this.features.find(({ commands }) => commands?.[command])?.commands?.[command];
    return this.attempt(Promise.resolve(action?.(this, pane)));
  }

  /** The feature's view that fills a pane. A pane that shows a terminal has none. */
  viewOf(pane: PaneState): PaneView | undefined {
    return this.features.find(({ paneView }) => paneView?.matches(pane))?.paneView;
  }

  nextViewNumber(): number {
    return ++this.#lastViewNumber;
  }

  /** Waits for some work, and shows the person why if it fails. */
  async attempt<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      this.set({ error: messageOf(error) });
      return undefined;
    }
  }

  /** Calls an operation whose effect will show in the state. */
  act<N extends CallName>(operation: N, input: Input<N>): void {
    void this.ask(operation, input);
  }

  /** Calls an operation for its answer. There is none if it failed, and the person has then been told. */
  async ask<N extends CallName>(operation: N, input: Input<N>): Promise<Output<N> | undefined> {
    try {
      const answer = await this.client.call(operation, input);
      if (this.#failed?.operation === operation) this.withdraw(this.#failed.error);
      return answer;
    } catch (refusal) {
      this.#failed = { operation, error: messageOf(refusal) };
      this.set({ error: this.#failed.error });
      return undefined;
    }
  }

  #noteVisit(): void {
    const { app, visited } = this.state;
    const id = currentPane(app)?.id;
    if (id && id !== visited[0])
      this.set({ visited: [id, ...visited.filter((each) => each !== id && app.panes[each])] });
  }

  /** Takes an error off the screen, unless another has replaced it. */
  withdraw(error: string): void {
    if (this.state.error === error) this.set({ error: null });
  }
}

export const WorkbenchContext = createContext<Workbench | null>(null);

export function useWorkbench(): Workbench {
  const workbench = useContext(WorkbenchContext);
  if (!workbench) throw new Error('This component needs a WorkbenchContext above it.');
  return workbench;
}

export function useUi<T>(select: (state: UiState) => T): T {
  return useStore(useWorkbench().store, select);
}

export function usePage<T>(select: (state: PageState) => T): T {
  return useStore(useWorkbench().page, select);
}
