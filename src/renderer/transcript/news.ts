// What a change in a conversation means to the person: that they have sent something, or that there is a whole
// message to read out.
import type { Entry } from '@shared/transcript';
import type { FeedState } from './feed';

/** About a minute of speech. The rest is in the transcript. */
const SPOKEN_CHARS = 1000;

const newest = ({ entries }: FeedState): number => entries.at(-1)?.id ?? 0;

function between({ entries }: FeedState, after: number, upTo: number): readonly Entry[] {
  const index = (id: number): number => Math.max(0, id + 1 - (entries[0]?.id ?? 0));
  return entries.slice(index(after), index(upTo));
}

export class News {
  #state: FeedState;
  /** The last entry that has been read out, or was there already. */
  #spoken: number;
  /** Queued messages, by id. Each counted as sent when it was queued, and must not count again when its turn comes. */
  readonly #queued = new Map<string, string>();

  constructor(state: FeedState) {
    this.#state = state;
    this.#spoken = newest(state);
    for (const { message_id, text } of state.conversation?.queue ?? []) this.#queued.set(message_id, text);
  }

  take(state: FeedState): { sent: boolean; speech: string[] } {
    let sent = false;
    for (const { message_id, text, by } of state.conversation?.queue ?? []) {
      sent ||= by === 'human' && !this.#queued.has(message_id);
      this.#queued.set(message_id, text);
    }
    for (const { kind, text, by = 'human' } of between(state, newest(this.#state), newest(state))) {
      if (kind !== 'user') continue;
      const [id] = [...this.#queued].find(([, queued]) => queued === text) ?? [];
      if (id === undefined) sent ||= by === 'human';
      else this.#queued.delete(id);
    }
    this.#state = state;

    const growing = state.conversation?.working && state.entries.at(-1)?.kind === 'assistant';
    const finished = newest(state) - (growing ? 1 : 0);
    const speech = between(state, this.#spoken, finished)
      .filter(({ kind }) => kind === 'assistant' || kind === 'notice')
      .map(({ text }) => text.slice(0, SPOKEN_CHARS));
    this.#spoken = Math.max(this.#spoken, finished);
    return { sent, speech };
  }
}
