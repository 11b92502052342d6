// Sends a page its state once and then only what changed, and keeps what waits for a slow page bounded. Terminal
// output needs no help here, since each view acknowledges its own.
import { MIB } from '@shared/limits';
import { diff } from '@shared/patch';
import type { MessageSink } from './stream';

/** With more than this waiting, starting afresh is quicker for the page than catching up. */
export const WAITING_CHARS = 16 * MIB;

/** One for each connection, since a page that has reconnected may have missed a patch. */
export class PacedSender {
  /** Changes do not queue for a slow page: when it has room, it gets one patch from its state to the newest. */
  #newest: unknown;
  #sent: unknown;
  #waiting = 0;

  constructor(private readonly sink: MessageSink) {}

  /** A `state` message has the whole state, of any shape. It is kept for comparing, so nothing may change it later. */
  send(message: { type: string; [field: string]: unknown }): void {
    if (message.type === 'state') {
      this.#newest = message.state;
      if (this.sink.ready) this.#sendState();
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
    const [sent, state] = [this.#sent, this.#newest];
    const patch = diff(sent, state);
    this.#sent = state;
    const message = sent === undefined ? { type: 'state', state } : { type: 'patch', patch };
    if (patch) this.#write(message);
  }

  #write(message: { type: string }): void {
    if (!this.sink.ready && message.type !== 'feed') this.#waiting += JSON.stringify(message).length;
    if (this.#waiting > WAITING_CHARS) this.sink.end();
    else this.sink.send(message);
  }
}
