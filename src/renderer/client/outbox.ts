// What a page in a browser has to say, numbered, and kept until the services are known to have it.
import { type PageMessage, type Piece, UP_MESSAGE_CHARS } from '@shared/api/channel';
import { KIB } from '@shared/limits';
import { Declarations } from './declarations';

/** Even at three bytes a character, a post stays well under the megabyte that nginx takes by default. */
export const POST_CHARS = 128 * KIB;
/** A quarter of what a view may leave unacknowledged. Less waits for the next post, so an echo delays no key. */
const ACK_BYTES = 32 * KIB;
/** What a piece costs in a post besides its text. */
const FRAME_CHARS = 32;

interface Entry {
  piece: Piece;
  message: PageMessage;
}

function entriesOf(message: PageMessage): Entry[] {
  const json = JSON.stringify(message);
  if (json.length <= POST_CHARS) return [{ message, piece: { text: json } }];
  return Array.from({ length: Math.ceil(json.length / POST_CHARS) }, (_, index): Entry => {
    const end = (index + 1) * POST_CHARS;
    const text = json.slice(end - POST_CHARS, end);
    return { message, piece: { text, part: end < json.length ? 'more' : 'last' } };
  });
}

const charsOf = (entries: readonly Entry[]): number =>
  entries.reduce((sum, { piece }) => sum + piece.text.length, 0);
const isAction = ({ message }: Entry): boolean => message.type === 'input' || message.type === 'call';

export class Outbox {
  /** As the services have it: that is, without what is still in `#entries`. */
  readonly #declarations = new Declarations();
  /** Bytes that each view has parsed, and that no entry tells of yet. */
  readonly #acks = new Map<number, number>();
  #entries: Entry[] = [];
  /** The number of the first entry. */
  #from = 0;
  /** The entries that `resume` put in front, which the declarations have already. */
  #repeated = new WeakSet<Entry>();

  get due(): boolean {
    return this.#entries.length > 0 || [...this.#acks.values()].some((bytes) => bytes >= ACK_BYTES);
  }

  /** Some of what the person typed is not known to have arrived. */
  get holdsKeys(): boolean {
    return this.#entries.some(({ message }) => message.type === 'input');
  }

  /** False if there is no room for it, which happens only to keys and calls. */
  add(message: PageMessage): boolean {
    if (message.type === 'ack') {
      this.#acks.set(message.view, (this.#acks.get(message.view) ?? 0) + message.bytes);
      return true;
    }
    const added = entriesOf(message);
    if (added.some(isAction) && charsOf(this.#entries) + charsOf(added) > UP_MESSAGE_CHARS) return false;
    this.#entries.push(...added);
    return true;
  }

  /** The next post. */
  take(): { from: number; pieces: Piece[] } {
    for (const [view, bytes] of this.#acks) this.#entries.push(...entriesOf({ type: 'ack', view, bytes }));
    this.#acks.clear();
    const pieces: Piece[] = [];
    let chars = 0;
    for (const { piece } of this.#entries) {
      chars += piece.text.length + FRAME_CHARS;
      if (pieces.length > 0 && chars > POST_CHARS) break;
      pieces.push(piece);
    }
    return { from: this.#from, pieces };
  }

  /** The services have this many pieces in all. */
  confirm(received: number): void {
    for (const entry of this.#entries.splice(0, received - this.#from))
      if (!this.#repeated.has(entry)) this.#declarations.note(entry.message);
    this.#from = received;
  }

  /**
   * A new stream has opened. With null the services know nothing of this page, as after a restart: keys and calls
   * are then dropped, since they may have arrived already, and were meant for shells that have ended.
   */
  resume(received: number | null, focused: boolean): void {
    if (received !== null) this.confirm(received);
    const rest = this.#entries.filter(
      (entry) =>
        entry.message.type !== 'ack' && !this.#repeated.has(entry) && !(received === null && isAction(entry)),
    );
    const again = this.#declarations.messages(focused).flatMap(entriesOf);
    this.#repeated = new WeakSet(again);
    this.#entries = [...again, ...rest];
    this.#from = received ?? 0;
    this.#acks.clear();
  }
}
