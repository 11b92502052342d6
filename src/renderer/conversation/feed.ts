// The page's copy of one conversation: its state, and as much of its transcript as has been scrolled through.
import { createStore, type StoreApi } from 'zustand';
import type { PaneId } from '@shared/ids';
import type { Unsubscribe } from '@shared/signal';
import type { ConversationState, Entry, EntryChange } from '@shared/transcript';
import type { Client } from '../client/client';
import { share } from '../client/share';

export interface FeedState {
  /** Absent until the first message has come. */
  conversation: ConversationState | undefined;
  /** Oldest first, with no gap in their ids. */
  entries: readonly Entry[];
  /** There are earlier ones. */
  more: boolean;
}

export function withChanges(before: readonly Entry[], changes: readonly EntryChange[]): Entry[] {
  const entries = [...before];
  for (const change of changes) {
    const id = 'entry' in change ? change.entry.id : change.id;
    const index = id - (entries[0]?.id ?? id);
    const known = entries[index];
    if ('entry' in change) {
      if (index >= 0) entries[Math.min(index, entries.length)] = change.entry;
    } else if (known) entries[index] = { ...known, text: known.text + change.append };
  }
  return entries;
}

export class ConversationFeed {
  readonly store: StoreApi<FeedState> = createStore<FeedState>(() => ({
    conversation: undefined,
    entries: [],
    more: false,
  }));
  readonly #client: Client;
  readonly #pane: PaneId;

  constructor(client: Client, pane: PaneId) {
    this.#client = client;
    this.#pane = pane;
  }

  follow(): Unsubscribe {
    const { store } = this;
    const pane = this.#pane;
    const stop = this.#client.messages.on((message) => {
      if (!('pane' in message) || message.pane !== pane) return;
      const { entries, conversation } = store.getState();
      if (message.type === 'entries') store.setState({ entries: withChanges(entries, message.changes) });
      else if (message.type === 'conversation')
        store.setState({ conversation: share(conversation, message.state) });
      else store.setState({ conversation: message.state, entries: message.entries, more: message.more });
    });
    this.#client.send({ type: 'follow', pane });
    return () => {
      stop();
      this.#client.send({ type: 'unfollow', pane });
    };
  }

  async loadEarlier(): Promise<void> {
    const first = (): number | undefined => this.store.getState().entries[0]?.id;
    const before = first();
    if (before === undefined || !this.store.getState().more) return;
    const { entries, more } = await this.#client.call('conversation.transcript', { id: this.#pane, before });
    if (first() === before)
      this.store.setState((state) => ({ entries: [...entries, ...state.entries], more }));
  }
}
