// Keeps what waits for a slow page bounded. Output needs no help, since each view acknowledges its own.
import type { StreamMessage } from '@shared/api/channel';
import { MIB } from '@shared/limits';
import type { MessageSink } from './stream';

/** With more than this waiting, starting afresh is quicker for the page than catching up. */
export const WAITING_CHARS = 16 * MIB;

export class PacedSender {
  readonly #sink: MessageSink;
  /** Each state replaces the last, so only the newest waits. */
  #state: StreamMessage | undefined;
  #waiting = 0;

  constructor(sink: MessageSink) {
    this.#sink = sink;
  }

  send(message: StreamMessage): void {
    if (message.type === 'state') {
      this.#state = message;
      if (this.#sink.ready) this.#sendState();
      return;
    }
    // A page knows the result of its call before it sees the answer.
    if (message.type === 'answer') this.#sendState();
    this.#write(message);
  }

  pump(): void {
    this.#waiting = 0;
    this.#sendState();
  }

  #sendState(): void {
    const state = this.#state;
    this.#state = undefined;
    if (state) this.#write(state);
  }

  #write(message: StreamMessage): void {
    if (!this.#sink.ready && message.type !== 'feed') this.#waiting += JSON.stringify(message).length;
    if (this.#waiting > WAITING_CHARS) this.#sink.end();
    else this.#sink.send(message);
  }
}
