// What a page has to say, numbered, and kept until the services are known to have it.
import { KIB } from '../limits';
import { type PageMessage, type Piece, POST_CHARS, UP_MESSAGE_CHARS } from '../link';
import { Declarations } from './declarations';

/** A quarter of what a view may leave unacknowledged. Less is not told, so that a key travels alone. */
const ACK_BYTES = 32 * KIB;
/** What a piece costs in a post besides its text. */
const FRAME_CHARS = 32;

/** These mean nothing to a later stream: a phone watches again from where it has got to. */
const STREAM_BOUND = new Set<PageMessage['type']>(['ack', 'watch']);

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
  /** Only what the services have confirmed. The rest is still in `#entries`. */
  readonly #declarations = new Declarations();
  /** Bytes that each view has parsed, and that no entry tells of yet. */
  readonly #acks = new Map<number, number>();
  #entries: Entry[] = [];
  /** The number of the first entry. */
  #from = 0;
  /** How many of the entries have gone out on this stream. */
  #sent = 0;
  /** The entries that `resume` put in front, which the declarations have already. */
  #repeated = new WeakSet<Entry>();

  get due(): boolean {
    return this.#entries.length > this.#sent;
  }

  /** Some of what the person typed is not known to have arrived. */
  get holdsKeys(): boolean {
    return this.#entries.some(({ message }) => message.type === 'input');
  }

  /** False if there is no room for it, which happens only to keys and calls. */
  add(message: PageMessage): boolean {
    if (message.type === 'ack') {
      const bytes = (this.#acks.get(message.view) ?? 0) + message.bytes;
      this.#acks.set(message.view, bytes < ACK_BYTES ? bytes : 0);
      if (bytes >= ACK_BYTES) this.#entries.push(...entriesOf({ ...message, bytes }));
      return true;
    }
    if (message.type === 'detach') this.#acks.delete(message.view);
    const added = entriesOf(message);
    if (added.some(isAction) && charsOf(this.#entries) + charsOf(added) > UP_MESSAGE_CHARS) return false;
    this.#entries.push(...added);
    return true;
  }

  /** The next post. Its pieces are kept until `confirm` counts them. */
  take(): { from: number; pieces: Piece[] } {
    const pieces: Piece[] = [];
    let chars = 0;
    for (const { piece } of this.#entries.slice(this.#sent)) {
      chars += piece.text.length + FRAME_CHARS;
      if (pieces.length > 0 && chars > POST_CHARS) break;
      pieces.push(piece);
    }
    const from = this.#from + this.#sent;
    this.#sent += pieces.length;
    return { from, pieces };
  }

  /** Takes a call back. False if it has gone out, and so may have arrived. */
  withdraw(id: number): boolean {
    const isIt = ({ message }: Entry): boolean => message.type === 'call' && message.id === id;
    if (this.#entries.findIndex(isIt) < this.#sent) return false;
    this.#entries = this.#entries.filter((entry) => !isIt(entry));
    return true;
  }

  /** Call it before anything has gone out on a new stream. True if there were any. */
  dropKeys(): boolean {
    const held = this.holdsKeys;
    this.#entries = this.#entries.filter(({ message }) => message.type !== 'input');
    return held;
  }

  /** The services have this many pieces in all. */
  confirm(received: number): void {
    if (received < this.#from || received > this.#from + this.#sent)
      throw new RangeError(`${received} is not a count of the pieces that were sent.`);
    for (const entry of this.#entries.splice(0, received - this.#from))
      if (!this.#repeated.has(entry)) this.#declarations.note(entry.message);
    this.#sent -= received - this.#from;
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
        !STREAM_BOUND.has(entry.message.type) &&
        !this.#repeated.has(entry) &&
        !(received === null && isAction(entry)),
    );
    const again = this.#declarations.messages(focused).flatMap(entriesOf);
    this.#repeated = new WeakSet(again);
    this.#entries = [...again, ...rest];
    this.#from = received ?? 0;
    this.#sent = 0;
    this.#acks.clear();
  }
}
