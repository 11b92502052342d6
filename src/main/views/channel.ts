// The services' end of one workspace page's stream, whatever carries it.
import { type DownMessage, UpMessage } from '@shared/channel';
import type { PaneId } from '@shared/ids';
import { MAX_PANES } from '@shared/limits';
import type { Unsubscribe } from '@shared/signal';
import type { Services } from '../services';
import { Follower } from './follower';
import { View } from './view';

/** One frame: a program that sets its title in a loop costs no more than the page can draw. */
const STATE_INTERVAL_MS = 16;
/** A terminal and a drawer for every pane. */
const MAX_VIEWS = 2 * MAX_PANES;

export class Channel {
  readonly #services: Services;
  readonly #send: (message: DownMessage) => void;
  readonly #views = new Map<number, View>();
  readonly #followers = new Map<PaneId, Follower>();
  readonly #subscriptions: Unsubscribe[];
  #stateTimer: NodeJS.Timeout | undefined;
  #stateSentAt = -Infinity;

  constructor(services: Services, send: (message: DownMessage) => void) {
    this.#services = services;
    this.#send = send;
    const stopState = services.changed.on(() => {
      const wait = Math.max(0, this.#stateSentAt + STATE_INTERVAL_MS - performance.now());
      this.#stateTimer ??= setTimeout(() => this.#sendState(), wait);
    });
    this.#subscriptions = [
      stopState,
      services.history.changed.on(() => send({ type: 'history' })),
      services.panes.closed.on(({ id }) => this.#unfollow(id)),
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
    const id = message.view;
    const view = this.#views.get(id);
    switch (message.type) {
      case 'attach': {
        const shell = this.#services.panes.findShell(message.shell)?.shell;
        if (view || !shell || this.#views.size >= MAX_VIEWS) {
          return this.#send({ type: 'feed', view: id, event: { type: 'reset', reason: 'gone' } });
        }
        this.#views.set(
          id,
          new View(shell, this.#services.history, {
            feed: (event) => this.#send({ type: 'feed', view: id, event }),
            marks: (marks) => this.#send({ type: 'marks', view: id, marks }),
          }),
        );
        return;
      }
      case 'detach':
        this.#views.delete(id);
        return view?.dispose();
      case 'show':
        return view?.show(message.size);
      case 'hide':
        return view?.hide();
      case 'focus':
        return view?.focus();
      case 'ack':
        return view?.acknowledge(message.bytes);
      case 'input': {
        const reason = view?.input(message.data, message.binary ?? false);
        if (reason) this.#send({ type: 'refused', view: id, reason });
      }
    }
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    clearTimeout(this.#stateTimer);
    for (const view of this.#views.values()) view.dispose();
    this.#views.clear();
    for (const pane of this.#followers.keys()) this.#unfollow(pane);
  }

  #follow(id: PaneId): void {
    const { panes, conversations } = this.#services;
    const pane = panes.find(id);
    this.#unfollow(id);
    if (pane?.record.view === 'agent')
      this.#followers.set(id, new Follower(id, conversations.of(pane), this.#send));
  }

  #unfollow(id: PaneId): void {
    this.#followers.get(id)?.dispose();
    this.#followers.delete(id);
  }

  #sendState(): void {
    clearTimeout(this.#stateTimer);
    this.#stateTimer = undefined;
    this.#stateSentAt = performance.now();
    this.#send({ type: 'state', state: this.#services.state() });
  }
}
