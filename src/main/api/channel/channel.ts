// The services' end of one page's stream, whatever carries it. It alone decides what a page may send and be sent.
import type { Refusal } from '@shared/api/shells';
import { type CommandMark, type DownMessage, type PageKind, type UpMessage } from '@shared/channel';
import { RequestError } from '@shared/errors';
import type { FeedEvent } from '@shared/feed';
import type { PaneId, ShellId } from '@shared/ids';
import { MAX_PANES } from '@shared/limits';
import type { Unsubscribe } from '@shared/signal';
import type { Size } from '@shared/size';
import type { AppState } from '@shared/state';
import type { ViewerState } from '@shared/viewer';
import type { Caller } from '../../access/credentials';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import { CommandFollower } from './command-follower';
import { FollowedPane } from './followed-pane';
import type { LiveState } from './live-state';
import type { Reader } from './reader';
import { paneView, PRIVATE_VIEW, View } from './view';
import { viewerState } from './viewer';
import { watchShell } from './watching-view';

/** A burst of changes costs a window no more than it can draw, and spares a phone's battery. */
const STATE_INTERVAL_MS: Record<PageKind, number> = { workspace: 16, phone: 100 };
/** A terminal, a drawer and a panel for every pane. It bounds the lists of commands and the followed panes too. */
const MAX_VIEWS = 3 * MAX_PANES;
/** None of these changes anything. A phone acts through calls, which are each checked against its grant. */
const FROM_PHONES: readonly UpMessage['type'][] = ['watch', 'ack', 'detach', 'follow', 'unfollow'];

const WINDOW: Reader = { kind: 'workspace', hasRoom: () => true };

export type ChannelServices = Uses<
  | 'access'
  | 'changed'
  | 'claims'
  | 'conversations'
  | 'history'
  | 'leader'
  | 'panes'
  | 'privateShells'
  | 'quotas'
  | 'rights'
  | 'restoring'
  | 'resumptions'
  | 'shells'
  | 'toolInstances'
  | 'watchers'
> & { liveState: LiveState };

export class Channel {
  readonly #reader: Reader;
  readonly #views = new Map<number, View>();
  readonly #watchingViews = new Map<number, { view: View; pane: Pane }>();
  readonly #lists = new Map<number, { pane: PaneId; follower: CommandFollower }>();
  readonly #followed = new Map<PaneId, FollowedPane>();
  /** For each view that shows, what ends its count as a watcher. */
  readonly #showing = new Map<number, Unsubscribe>();
  readonly #subscriptions: Unsubscribe[];
  /** The name under which its page has taken the lead. */
  #leads: string | undefined;
  #stateTimer: NodeJS.Timeout | undefined;
  #stateSentAt = -Infinity;

  /** Throws if the caller may not have this kind of page. Whoever carries it disposes of it when the grant changes. */
  constructor(
    private readonly services: ChannelServices,
    private readonly send: (message: DownMessage<AppState | ViewerState>) => void,
    private readonly caller: Caller = { kind: 'owner' },
    reader = WINDOW,
  ) {
    this.#reader = reader;
    this.#authorise();
    const updateFollowed = (): void => this.#followed.forEach((followed) => followed.update());
    this.#subscriptions = [
      services.liveState.changed.on(() => {
        const wait = Math.max(0, this.#stateSentAt + STATE_INTERVAL_MS[reader.kind] - performance.now());
        this.#stateTimer ??= setTimeout(() => this.#sendState(), wait);
      }),
      services.changed.on(updateFollowed),
      services.rights.changed.on(() => {
        for (const { view, pane } of this.#watchingViews.values())
          if (!services.access.sees(caller, pane)) view.dispose('hidden');
        updateFollowed();
      }),
      services.panes.closed.on(({ id }) => {
        for (const [list, { pane }] of this.#lists) if (pane === id) this.#unlist(list);
      }),
    ];
    if (reader.kind === 'workspace')
      this.#subscriptions.push(
        services.history.changed.on(({ erased }) => send({ type: 'history', erased })),
      );
    this.#sendState();
  }

  /** Sends a waiting change now, so that a page knows the result of its call before it sees the answer. */
  flush(): void {
    if (this.#stateTimer) this.#sendState();
    for (const followed of this.#followed.values()) followed.flush();
  }

  /** The reader has room again. */
  pump(): void {
    for (const followed of this.#followed.values()) followed.update();
    for (const { view } of this.#watchingViews.values()) view.pump();
  }

  /** Throws for a message that this page may not send, or that is over its device's rate. */
  receive(message: UpMessage): void {
    this.#authorise();
    if (this.#reader.kind === 'phone' && !FROM_PHONES.includes(message.type))
      throw new RequestError(403, `The phone page cannot send "${message.type}".`);
    // Each costs as much as a request, and one post can hold thousands.
    if (this.#reader.kind === 'phone' && (message.type === 'watch' || message.type === 'follow'))
      this.services.quotas.admitRequest(this.caller, '');
    if (message.type === 'appearance') return this.services.shells.setAppearance(message.appearance);
    if (message.type === 'lead') return this.#lead(message);
    if (message.type === 'follow') return this.#follow(message.pane);
    if (message.type === 'unfollow') return this.#unfollow(message.pane);
    if (message.type === 'list') return this.#list(message.list, message.pane, message.from);
    if (message.type === 'unlist') return this.#unlist(message.list);
    const id = message.view;
    const view = this.#views.get(id);
    switch (message.type) {
      case 'attach':
        return this.#attach(id, message.shell);
      case 'watch':
        return this.#watch(id, message.shell, message.from);
      case 'detach':
        this.#watchingViews.get(id)?.view.dispose();
        this.#views.delete(id);
        this.#count(id, undefined);
        return view?.dispose();
      case 'show':
        return view && this.#show(id, view, message.size);
      case 'hide':
        this.#count(id, undefined);
        return view?.hide();
      case 'focus':
        return view?.focus();
      case 'ack':
        return (view ?? this.#watchingViews.get(id)?.view)?.acknowledge(message.bytes);
      case 'input':
        return view && this.#input(message, view);
    }
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    clearTimeout(this.#stateTimer);
    this.#stateTimer = undefined;
    for (const view of this.#views.values()) view.dispose();
    this.#views.clear();
    for (const { view } of this.#watchingViews.values()) view.dispose();
    for (const view of this.#showing.keys()) this.#count(view, undefined);
    for (const pane of this.#followed.keys()) this.#unfollow(pane);
    for (const list of this.#lists.keys()) this.#unlist(list);
    if (this.#leads !== undefined) this.services.leader.leave(this.#leads);
  }

  #lead({ page, viewpoint }: UpMessage & { type: 'lead' }): void {
    if (!viewpoint) return this.services.leader.leave(page);
    this.#leads = page;
    this.services.leader.follow(page, viewpoint);
  }

  #authorise(): void {
    const refusal = this.services.access.refusal(this.caller, this.#reader.kind === 'phone' ? ['view'] : []);
    if (refusal) throw refusal;
  }

  #show(id: number, view: View, size: Size): void {
    const { panes } = this.services;
    const found = panes.findShell(view.shell);
    this.#count(id, found?.pane.id);
    view.show(size);
    if (found && found.shell === found.pane.shell) panes.shown.emit(found.pane);
  }

  #input({ view: id, data, binary = false }: UpMessage & { type: 'input' }, view: View): void {
    const { access, panes, resumptions } = this.services;
    const by = access.typist(this.caller);
    const answer = (reason: Refusal | undefined): void =>
      reason && this.send({ type: 'refused', view: id, reason });
    // A pane's own shell has the pane's id.
    const pane = panes.find(view.shell as string as PaneId);
    if (!pane || !resumptions.isDormant(pane)) return answer(view.input(data, binary, by));
    // The keys are meant for the agent, and the shell that stands in for it would run them.
    resumptions.wake(pane).then(
      () => answer(pane.shell?.type(data, by, binary ? 'latin1' : 'utf8')),
      () => answer('not_running'),
    );
  }

  #watch(view: number, id: ShellId, from: number | undefined): void {
    if (this.#watchingViews.has(view)) return;
    const found = this.services.panes.findShell(id);
    if (
      !found ||
      !this.services.access.sees(this.caller, found.pane) ||
      this.#watchingViews.size >= MAX_VIEWS
    )
      return this.send({ type: 'watching', view, live: false });
    try {
      const watching = watchShell(
        this.services,
        this.caller,
        { ...found, from },
        {
          hasRoom: () => this.#reader.hasRoom(),
          feed: (event) => this.send({ type: 'feed', view, event }),
          ended: () => {
            this.#watchingViews.delete(view);
            this.send({ type: 'watching', view, live: false });
          },
        },
      );
      this.#watchingViews.set(view, { view: watching, pane: found.pane });
      this.send({ type: 'watching', view, live: true });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.send({ type: 'watching', view, live: false, refusal: error.message });
    }
  }

  #attach(view: number, id: ShellId): void {
    const { panes, privateShells, history } = this.services;
    const feed = (event: FeedEvent): void => this.send({ type: 'feed', view, event });
    const copy = (text: string): void => this.send({ type: 'copy', view, text });
    const room = !this.#views.has(view) && this.#views.size < MAX_VIEWS;
    const shell = panes.findShell(id)?.shell;
    const own = privateShells.find(id);
    if (room && shell) {
      const marks = (all: CommandMark[]): void => this.send({ type: 'marks', view, marks: all });
      this.#views.set(view, new View(shell, paneView(history), { feed, copy, marks }));
    } else if (room && own) {
      const missed = (): void => this.send({ type: 'missed', view });
      this.#views.set(view, new View(own, PRIVATE_VIEW, { feed, copy, missed }));
    } else feed({ type: 'reset', reason: 'gone' });
  }

  #list(list: number, id: PaneId, from: number | undefined): void {
    const pane = this.services.panes.find(id);
    this.#unlist(list);
    if (!pane || this.#lists.size >= MAX_VIEWS) return;
    const follower = new CommandFollower(this.services, pane, from, (page) =>
      this.send({ type: 'commands', list, page }),
    );
    this.#lists.set(list, { pane: id, follower });
  }

  #unlist(list: number): void {
    this.#lists.get(list)?.follower.dispose();
    this.#lists.delete(list);
  }

  #follow(id: PaneId): void {
    for (const pane of this.#reader.kind === 'phone' ? this.#followed.keys() : [id]) this.#unfollow(pane);
    if (this.#followed.size < MAX_VIEWS)
      this.#followed.set(id, new FollowedPane(this.services, this.caller, id, this.#reader, this.send));
  }

  #unfollow(id: PaneId): void {
    const followed = this.#followed.get(id);
    this.#followed.delete(id);
    followed?.dispose();
  }

  /** Counts the caller as watching `pane` through this view, or no longer. */
  #count(view: number, pane: PaneId | undefined): void {
    const leave = this.#showing.get(view);
    if (pane) this.#showing.set(view, this.services.watchers.add(this.caller, pane));
    else this.#showing.delete(view);
    leave?.();
  }

  #sendState(): void {
    this.services.restoring.startShowing();
    clearTimeout(this.#stateTimer);
    this.#stateTimer = undefined;
    this.#stateSentAt = performance.now();
    if (this.#reader.kind === 'phone')
      return this.send({ type: 'state', state: viewerState(this.services, this.caller) });
    const state = this.services.liveState.current;
    if (this.caller.kind !== 'device') return this.send({ type: 'state', state });
    // A browser need not be told that it is watching.
    const own = this.caller.id;
    const others = Object.entries(state.watchers).map(([pane, ids]) => [
      pane,
      ids.filter((id) => id !== own),
    ]);
    this.send({ type: 'state', state: { ...state, watchers: Object.fromEntries(others) } });
  }
}
