// In place of a `Channel`, for a page that shows another machine. All such pages share the one link to that machine,
// so their views and lists get numbers of their own on it.
import type { DownMessage, UpMessage } from '@shared/channel';
import { RequestError } from '@shared/errors';
import { type PaneId, WorkspaceId } from '@shared/ids';
import { MIB } from '@shared/limits';
import { withWindowSettings } from '@shared/settings/of-window';
import type { Unsubscribe } from '@shared/signal';
import type { AppState } from '@shared/state';
import type { Machine } from '../../machines/tandems/machine';
import type { Uses } from '../services';

/** A view is sent 128 KiB ahead of what it has parsed, and at most a megabyte at once. */
const AHEAD_BYTES = 8 * MIB;

const relays = new WeakMap<Machine, Set<Relay>>();
let lastNumber = 0;

/** For a machine that has not been reached since the start. */
function blankState({ os, settings }: Pick<AppState, 'os' | 'settings'>): AppState {
  return {
    workspaces: [],
    machines: [],
    worktrees: [],
    discarded: [],
    projectOffers: [],
    devices: [],
    consents: [],
    toolInstances: [],
    extensions: [],
    notices: [],
    inbox: [],
    panes: {},
    watchers: {},
    activeMachine: null,
    leader: null,
    webhook: null,
    quitting: false,
    welcomed: true,
    os,
    home: '',
    activeWorkspace: WorkspaceId.parse('none'),
    settings: { ...settings, problems: [] },
  };
}

export class Relay {
  /** By the page's own numbers. `there` is the number on the link. */
  readonly #views = new Map<number, { there: number; ahead: number }>();
  readonly #lists = new Map<number, { there: number }>();
  readonly #followed = new Set<PaneId>();
  readonly #subscriptions: Unsubscribe[];
  readonly #peers: Set<Relay>;
  readonly #showing: Set<object>;
  #leads: string | undefined;

  constructor(
    private readonly services: Uses<'settings' | 'system'>,
    private readonly machine: Machine,
    private readonly send: (message: DownMessage) => void,
  ) {
    this.#showing = machine.mirror.watchers;
    this.#peers = relays.get(machine) ?? new Set();
    relays.set(machine, this.#peers.add(this));
    this.#subscriptions = [
      machine.mirror.changed.on(() => this.#sendState()),
      services.settings.changed.on(() => this.#sendState()),
      machine.messages.on((message) => this.#pass(message)),
      machine.link.opened.on(() => {
        for (const view of this.#views.values()) view.ahead = 0;
        send({ type: 'history' });
      }),
      machine.link.forgotten.on((keysDropped) => {
        for (const [view, its] of this.#views)
          if (keysDropped && this.#showing.has(its)) send({ type: 'refused', view, reason: 'disconnected' });
      }),
    ];
    this.#sendState();
  }

  receive(message: UpMessage): void {
    const { link, connected } = this.machine;
    switch (message.type) {
      case 'watch':
        throw new RequestError(400, 'Only the phone page watches.');
      case 'lead':
        this.#leads = message.page;
        return connected ? link.send(message) : undefined;
      case 'appearance':
        return link.send(message);
      case 'follow':
        this.#followed.add(message.pane);
        return link.send(message);
      case 'unfollow':
        return this.#unfollow(message.pane);
      case 'list': {
        const list = this.#lists.get(message.list) ?? { there: ++lastNumber };
        this.#lists.set(message.list, list);
        return link.send({ ...message, list: list.there });
      }
      case 'unlist': {
        const list = this.#lists.get(message.list);
        this.#lists.delete(message.list);
        return list && link.send({ ...message, list: list.there });
      }
      default:
        return this.#forView(message);
    }
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#peers.delete(this);
    for (const view of this.#views.keys()) this.receive({ type: 'detach', view });
    for (const list of this.#lists.keys()) this.receive({ type: 'unlist', list });
    for (const pane of this.#followed) this.#unfollow(pane);
    if (this.#leads !== undefined) this.receive({ type: 'lead', page: this.#leads });
  }

  #forView(message: Extract<UpMessage, { view: number }>): void {
    if (message.type === 'attach' && !this.#views.has(message.view))
      this.#views.set(message.view, { there: ++lastNumber, ahead: 0 });
    const view = this.#views.get(message.view);
    if (!view) return;
    if (message.type === 'input' && !this.machine.connected)
      return this.send({ type: 'refused', view: message.view, reason: 'disconnected' });
    if (message.type === 'detach') this.#views.delete(message.view);
    if (message.type === 'show') this.#showing.add(view);
    if (message.type === 'hide' || message.type === 'detach') this.#showing.delete(view);
    if (message.type === 'ack') view.ahead = Math.max(0, view.ahead - message.bytes);
    this.machine.link.send({ ...message, view: view.there });
  }

  #unfollow(pane: PaneId): void {
    this.#followed.delete(pane);
    if (![...this.#peers].some((peer) => peer.#followed.has(pane)))
      this.machine.link.send({ type: 'unfollow', pane });
  }

  /** Only what this page has asked for reaches it. */
  #pass(message: DownMessage): void {
    if (message.type === 'history') return this.send(message);
    if ('pane' in message) return this.#followed.has(message.pane) ? this.send(message) : undefined;
    if ('list' in message) {
      const [list] = [...this.#lists].find(([, { there }]) => there === message.list) ?? [];
      return list === undefined ? undefined : this.send({ ...message, list });
    }
    if (!('view' in message)) return;
    const [number, view] = [...this.#views].find(([, { there }]) => there === message.view) ?? [];
    if (number === undefined || !view || (message.type === 'copy' && !this.#showing.has(view))) return;
    if (message.type === 'feed' && 'data' in message.event) view.ahead += message.event.data.length;
    if (view.ahead > AHEAD_BYTES) this.machine.reject(new RangeError('It does not wait for its views.'));
    else this.send({ ...message, view: number });
  }

  #sendState(): void {
    const { settings, system } = this.services;
    const state = this.machine.mirror.state ?? blankState({ os: system.os, settings: settings.state });
    this.send({
      type: 'state',
      state: { ...state, settings: withWindowSettings(state.settings, settings.state) },
    });
  }
}
