// Follows a conversation, and gives what is new in it to say. What was there at first is never said.
import type { FeedState } from '../../../transcript/feed';
import { type Place, readOn } from './speakable';

const START: Place = { offset: 0 };

export class Narrator {
  /** The first entry that has not been read to its end, and how far it has been. */
  #entry = 0;
  #place = START;

  constructor(state: FeedState) {
    this.take({ ...state, entries: state.entries.slice(-1) });
  }

  take({ entries, conversation }: FeedState): string[] {
    const speech: string[][] = [];
    const last = entries.at(-1);
    for (const entry of entries.slice(Math.max(0, this.#entry - (entries[0]?.id ?? 0)))) {
      const { id, kind, text } = entry;
      const growing = entry === last && kind === 'assistant' && conversation?.working === true;
      const from = id === this.#entry ? this.#place : START;
      const { sentences, place } = readOn(kind === 'assistant' || entry.problem ? text : '', from, !growing);
      speech.push(sentences);
      [this.#entry, this.#place] = growing ? [id, place] : [id + 1, START];
    }
    return speech.flat();
  }

  /** Nothing more is said of the reply that is arriving. */
  skip({ entries }: FeedState): void {
    [this.#entry, this.#place] = [(entries.at(-1)?.id ?? 0) + 1, START];
  }
}
