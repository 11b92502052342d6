// The services' end of one workspace page's stream, whatever carries it.
import { type DownMessage, UpMessage } from '@shared/channel';
import type { FeedEvent } from '@shared/feed';
import type { PaneId, ShellId } from '@shared/ids';
import { MAX_PANES } from '@shared/limits';
import type { Unsubscribe } from '@shared/signal';
import type { Caller } from '../../access/credentials';
import type { Services } from '../../app/services';
import { CommandFollower } from './command-follower';
import { Follower } from './follower';
import { PrivateView } from './private-view';
import { View } from './view';

/** One frame: a burst of changes costs no more than the page can draw. */
const STATE_INTERVAL_MS = 16;
/** A terminal, a drawer and a panel for every pane. It bounds the lists of commands too. */
const MAX_VIEWS = 3 * MAX_PANES;

export class Channel {
  readonly #services: Services;
  readonly #send: (message: DownMessage) => void;
  readonly #caller: Caller;
  readonly #views = new Map<number, View | PrivateView>();
  readonly #lists = new Map<number, { pane: PaneId; follower: CommandFollower }>();
  readonly #followers = new Map<PaneId, Follower>();
  /** For each view that shows and each conversation that is followed, what ends its count as a watcher. */
  readonly #watching = new Map<number | PaneId, Unsubscribe>();
  readonly #subscriptions: Unsubscribe[];
  #stateTimer: NodeJS.Timeout | undefined;
  #stateSentAt = -Infinity;

  constructor(services: Services, send: (message: DownMessage) => void, caller: Caller = { kind: 'owner' }) {
    this.#caller = caller;
    this.#services = services;
    this.#send = send;
    const stopState = services.liveState.changed.on(() => {
      const wait = Math.max(0, this.#stateSentAt + STATE_INTERVAL_MS - performance.now());
      this.#stateTimer ??= setTimeout(() => this.#sendState(), wait);
    });
    this.#subscriptions = [
      stopState,
      services.history.changed.on(({ erased }) => send({ type: 'history', erased })),
      services.panes.closed.on(({ id }) => {
        this.#unfollow(id);
        for (const [list, { pane }] of this.#lists) if (pane === id) this.#unlist(list);
      }),
    ];
    this.#sendState();
  }

  /** Sends a waiting change now, so that a page knows the result of its call before it sees the answer. */
  flush(): void {
    if (this.#stateTimer) this.#sendState();
    for (const follower of this.#followers.values()) follower.flush();
  }

  receive(raw: unknown): void {
    const message = UpMessage.parse(raw);
    if (message.type === 'appearance') return this.#services.shells.setAppearance(message.appearance);
    if (message.type === 'follow') return this.#follow(message.pane);
    if (message.type === 'unfollow') return this.#unfollow(message.pane);
    if (message.type === 'list') return this.#list(message.list, message.pane, message.from);
    if (message.type === 'unlist') return this.#unlist(message.list);
    const id = message.view;
    const view = this.#views.get(id);
    switch (message.type) {
      case 'attach':
        return this.#attach(id, message.shell);
      case 'detach':
        this.#views.delete(id);
        this.#watch(id, undefined);
        return view?.dispose();
      case 'show':
        if (view instanceof View) this.#watch(id, this.#services.panes.findShell(view.shell)?.pane.id);
        return view?.show(message.size);
      case 'hide':
        this.#watch(id, undefined);
        return view?.hide();
      case 'focus':
        return view?.focus();
      case 'ack':
        return view?.acknowledge(message.bytes);
      case 'input': {
        const reason = view?.input(
          message.data,
          message.binary ?? false,
          this.#services.access.typist(this.#caller),
        );
        if (reason) this.#send({ type: 'refused', view: id, reason });
      }
    }
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    clearTimeout(this.#stateTimer);
    for (const view of this.#views.values()) view.dispose();
    this.#views.clear();
    for (const key of this.#watching.keys()) this.#watch(key, undefined);
    for (const pane of this.#followers.keys()) this.#unfollow(pane);
    for (const list of this.#lists.keys()) this.#unlist(list);
  }

  #attach(view: number, id: ShellId): void {
    const { panes, privateShells, history } = this.#services;
    const feed = (event: FeedEvent): void => this.#send({ type: 'feed', view, event });
    const copy = (text: string): void => this.#send({ type: 'copy', view, text });
    const room = !this.#views.has(view) && this.#views.size < MAX_VIEWS;
    const shell = panes.findShell(id)?.shell;
    const own = privateShells.find(id);
    if (room && shell) {
      this.#views.set(
        view,
        new View(shell, history, {
          feed,
          copy,
          marks: (marks) => this.#send({ type: 'marks', view, marks }),
        }),
      );
    } else if (room && own) {
      this.#views.set(
        view,
        new PrivateView(own, { feed, copy, missed: () => this.#send({ type: 'missed', view }) }),
      );
    } else feed({ type: 'reset', reason: 'gone' });
  }

  #list(list: number, id: PaneId, from: number | undefined): void {
    const pane = this.#services.panes.find(id);
    this.#unlist(list);
    if (!pane || this.#lists.size >= MAX_VIEWS) return;
    const follower = new CommandFollower(this.#services, pane, from, (page) =>
      this.#send({ type: 'commands', list, page }),
    );
    this.#lists.set(list, { pane: id, follower });
  }

  #unlist(list: number): void {
    this.#lists.get(list)?.follower.dispose();
    this.#lists.delete(list);
  }

  #follow(id: PaneId): void {
    const { panes, conversations } = this.#services;
    const pane = panes.find(id);
    this.#unfollow(id);
    if (pane?.record.view !== 'agent') return;
    this.#followers.set(id, new Follower(id, conversations.of(pane), this.#send));
    this.#watch(id, id);
  }

  #unfollow(id: PaneId): void {
    this.#followers.get(id)?.dispose();
    this.#followers.delete(id);
    this.#watch(id, undefined);
  }

  #watch(key: number | PaneId, pane: PaneId | undefined): void {
    const leave = this.#watching.get(key);
    if (pane) this.#watching.set(key, this.#services.watchers.add(this.#caller, pane));
    else this.#watching.delete(key);
    leave?.();
  }

  #sendState(): void {
    this.#services.panes.restoring.startShowing();
    clearTimeout(this.#stateTimer);
    this.#stateTimer = undefined;
    this.#stateSentAt = performance.now();
    const state = this.#services.liveState.current;
    // A browser need not be told that it is watching.
    const own = this.#caller.kind === 'device' && this.#caller.id;
    const others = Object.entries(state.watchers).map(([pane, ids]) => [
      pane,
      ids.filter((id) => id !== own),
    ]);
    this.#send({ type: 'state', state: own ? { ...state, watchers: Object.fromEntries(others) } : state });
  }
}
