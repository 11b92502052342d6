// One view of a shell, over the stream that a workspace page uses, with nothing drawn.
import { randomBytes } from 'node:crypto';
import { Agent, type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import type { Client } from '../test/support/client.ts';
import { SIZE } from './loads.ts';

const VIEW = 1;

export class PageClient {
  readonly #owner: Client;
  readonly #page: string;
  readonly #response: IncomingMessage;
  /** One connection, so posts arrive in order. */
  readonly #agent: Agent;
  #hear = (_bytes: Buffer) => {};
  #stream = '';
  #sent = 0;

  /** Without `keepAlive` it outlasts a freeze of many seconds, after which the server drops a connection as idle. */
  static async open(owner: Client, shell: string, keepAlive = true): Promise<PageClient> {
    const page = randomBytes(12).toString('hex');
    return new PageClient(owner, page, await owner.open('GET', `channel/${page}`), shell, keepAlive);
  }

  constructor(owner: Client, page: string, response: IncomingMessage, shell: string, keepAlive: boolean) {
    this.#agent = new Agent({ keepAlive, maxSockets: 1 });
    this.#owner = owner;
    this.#page = page;
    this.#response = response;
    const lines = createInterface({ input: response }).on('error', () => lines.close());
    lines.on('line', (line) => {
      const { stream, event } = line.startsWith('data:') ? JSON.parse(line.slice(5)) : ({} as any);
      if (stream) {
        this.#stream = stream;
        this.#send({ type: 'attach', shell });
        this.#send({ type: 'show', size: SIZE });
      }
      if (!event?.data64) return;
      const bytes = Buffer.from(event.data64, 'base64');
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
    this.#response.destroy();
    this.#agent.destroy();
  }

  #send(message: object): void {
    const { origin, credential } = this.#owner;
    const body = {
      stream: this.#stream,
      from: this.#sent++,
      pieces: [{ text: JSON.stringify({ ...message, view: VIEW }) }],
    };
    const options = { method: 'POST', agent: this.#agent, headers: { 'X-AuthKey': credential } };
    request(`${origin}/api/v1/channel/${this.#page}`, options, (answer) => answer.resume())
      .on('error', () => this.close())
      .end(JSON.stringify(body));
  }
}
