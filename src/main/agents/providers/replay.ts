// Gathers what a provider's record says of a conversation, as the entries of a transcript.
import { MESSAGE_CHARS } from '@shared/limits';
import type { Entry } from '@shared/transcript';
import { cardEntry, type CardChanges } from '../cards/entry';
import { withoutNotes } from '../notes';

export type PastEntry = Omit<Entry, 'id'>;

export class Replay {
  readonly entries: PastEntry[] = [];
  /** The record has earlier parts, which were not read. */
  cut = false;
  /** When the part of the record that is being played was written. */
  #ms = 0;
  readonly #cards = new Map<string, PastEntry>();

  at(ms: number | undefined): void {
    this.#ms = Math.round(ms ?? this.#ms);
  }

  say(kind: Exclude<Entry['kind'], 'tool'>, words: string): void {
    const text = (kind === 'user' ? withoutNotes(words) : words).slice(0, MESSAGE_CHARS).toWellFormed();
    if (text.trim() !== '') this.entries.push({ kind, text, ms: this.#ms });
  }

  notice(text: string): void {
    this.say('notice', text);
  }

  /** A new tool call, or what has changed about one. */
  tool(key: string, changes: CardChanges): void {
    const known = this.#cards.get(key);
    if (known) return void Object.assign(known, cardEntry(known, changes));
    const entry = { ...cardEntry(undefined, changes), ms: this.#ms };
    this.#cards.set(key, entry);
    this.entries.push(entry);
  }
}
