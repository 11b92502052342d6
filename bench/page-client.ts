// One view of a shell, over the WebSocket that a workspace page uses, with nothing drawn.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Client } from '../test/support/client.ts';
import { SIZE } from './loads.ts';

const VIEW = 1;
/** As in `src/shared/link.ts`, which Node cannot load by itself. */
const FRAME_BYTES = 32 * 1024;

export class PageClient {
  readonly #socket: WebSocket;
  #hear = (_bytes: Buffer) => {};
  #stream = '';
  #sent = 0;

  static async open({ origin, credential }: Client, shell: string): Promise<PageClient> {
    const address = `${origin.replace('http', 'ws')}/ws/channel/${randomBytes(12).toString('hex')}`;
    const socket = new WebSocket(address, { headers: { 'X-AuthKey': credential } });
    const client = new PageClient(socket, shell);
    await once(socket, 'message');
    return client;
  }

  constructor(socket: WebSocket, shell: string) {
    this.#socket = socket;
    const frames: Buffer[] = [];
    socket.on('error', () => this.close());
    socket.on('message', (frame: Buffer) => {
      frames.push(frame);
      if (frame.length === FRAME_BYTES) return;
      const message = Buffer.concat(frames.splice(0));
      const end = message.indexOf('\n');
      const { stream } = JSON.parse(message.toString('utf8', 0, end));
      if (stream) {
        this.#stream = stream;
        this.#send({ type: 'attach', shell });
        this.#send({ type: 'show', size: SIZE });
      }
      const bytes = message.subarray(end + 1);
      if (bytes.length === 0) return;
      this.#hear(bytes);
      this.#send({ type: 'ack', bytes: bytes.length });
    });
  }

  type(data: string): void {
    this.#send({ type: 'input', data });
  }

  resize(size: typeof SIZE): void {
    this.#send({ type: 'show', size });
  }

  onOutput(listener: (bytes: Buffer) => void): void {
    this.#hear = listener;
  }

  close(): void {
    this.#socket.terminate();
  }

  #send(message: object): void {
    const pieces = [{ text: JSON.stringify({ ...message, view: VIEW }) }];
    this.#socket.send(JSON.stringify({ stream: this.#stream, from: this.#sent++, pieces }));
  }
}
