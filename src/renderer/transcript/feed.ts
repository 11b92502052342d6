// The page's copy of one conversation: its state, and as much of its transcript as has been scrolled through.
import { createStore } from 'zustand';
import type { DownMessage } from '@shared/channel';
import { withChanges } from '@shared/entry-changes';
import type { PaneId } from '@shared/ids';
import type { Unsubscribe } from '@shared/signal';
import type { ConversationState, Entry } from '@shared/transcript';
import type { Client } from '../client/client';
import { share } from '../client/share';

export interface Page {
  /** Oldest first, with no gap in their ids. */
  entries: readonly Entry[];
  /** There are earlier entries to load. */
  more: boolean;
}

export interface FeedState extends Page {
  /** Absent until the first message has come. */
  conversation: ConversationState | undefined;
}

/** Takes in the last page. What has been read before it is kept if it joins on, and cannot have changed since. */
export function withLastPage(known: Page, { entries, more }: Page): Page {
  const start = entries[0]?.id ?? 0;
  const earlier = known.entries.filter(({ id }) => id < start);
  const joins = earlier.length > 0 && earlier.length < known.entries.length;
  const fresh = share(known.entries.slice(earlier.length), entries);
  return joins && !earlier.some(({ tool }) => tool?.status === 'running' || tool?.status === 'unfinished')
    ? { entries: [...earlier, ...fresh], more: known.more }
    : { entries: fresh, more };
}

/** A conversation kept up to date by the messages that it is handed, whatever carries them. */
export class ConversationCopy {
  readonly store = createStore<FeedState>(() => ({ conversation: undefined, entries: [], more: false }));

  constructor(private readonly pageBefore: (before: number) => Promise<Page>) {}

  receive(message: Extract<DownMessage, { type: 'transcript' | 'entries' | 'conversation' }>): void {
    this.store.setState((state) => {
      if (message.type === 'entries') return { entries: withChanges(state.entries, message.changes) };
      const conversation = share(state.conversation, message.state);
      return message.type === 'conversation'
        ? { conversation }
        : { conversation, ...withLastPage(state, message) };
    });
  }

  async loadEarlier(): Promise<void> {
    const first = (): number | undefined => this.store.getState().entries[0]?.id;
    const before = first();
    if (before === undefined || !this.store.getState().more) return;
    const { entries, more } = await this.pageBefore(before);
    if (first() === before)
      this.store.setState((state) => ({ entries: [...entries, ...state.entries], more }));
  }
}

type Source = Pick<Client, 'call' | 'send'> & {
  messages: { on(listener: (message: DownMessage<unknown>) => void): Unsubscribe };
};

/** A pane's own conversation, which is fed by the page's stream. */
export class ConversationFeed extends ConversationCopy {
  constructor(
    private readonly client: Source,
    private readonly pane: PaneId,
  ) {
    super((before) => client.call('conversation.transcript', { id: pane, before }));
  }

  follow(): Unsubscribe {
    const pane = this.pane;
    const stop = this.client.messages.on((message) => {
      if ('pane' in message && message.pane === pane) this.receive(message);
    });
    this.client.send({ type: 'follow', pane });
    return () => {
      stop();
      this.client.send({ type: 'unfollow', pane });
    };
  }
}
