// Reads a feed's server-sent events. It imports only Node.
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Client } from './client';
import { until } from './wait';

export interface WireEvent {
  type: string;
  id: number | undefined;
  /** The event's JSON, without `data64`. */
  fields: Record<string, any>;
  /** `data64` decoded; empty where there is none. */
  bytes: Buffer;
}

export class FeedReader {
  readonly events: WireEvent[] = [];
  /** Resolves with every event once the stream is over, however it ended. */
  readonly ended: Promise<WireEvent[]>;
  readonly #response: IncomingMessage;

  static async open(client: Client, path: string, headers?: Record<string, string>): Promise<FeedReader> {
    const response = await client.open('GET', path, undefined, headers);
    if (response.statusCode === 200) return new FeedReader(response);
    throw new Error(`GET ${path} gave ${response.statusCode}: ${await text(response)}`);
  }

  constructor(response: IncomingMessage) {
    this.#response = response;
    this.ended = new Promise((resolve) => response.once('close', () => resolve(this.events)));
    let rest = '';
    response.setEncoding('utf8').on('data', (chunk: string) => {
      const blocks = (rest + chunk).split('\n\n');
      rest = blocks.pop()!;
      for (const block of blocks) this.#take(block);
    });
  }

  /** The last snapshot and the appends after it. */
  get bytes(): Buffer {
    const start = this.events.findLastIndex(({ type }) => type === 'snapshot');
    return Buffer.concat(this.events.slice(Math.max(0, start)).map(({ bytes }) => bytes));
  }

  /** Waits for the first event of this type. */
  async event(type: string): Promise<WireEvent> {
    const complain = () => `No ${type} came, only: ${this.events.map((event) => event.type).join(' ')}`;
    return (await until(() => this.events.find((event) => event.type === type), Boolean, complain))!;
  }

  /** Waits until `bytes` has this text. */
  async carries(wanted: string): Promise<void> {
    await until(
      () => this.bytes,
      (bytes) => bytes.includes(wanted),
      (bytes) => `The feed never carried ${wanted}. It ends: ${JSON.stringify(bytes.toString().slice(-500))}`,
    );
  }

  /** Waits for the snapshot that comes once the shell's size has stopped changing. */
  async repaintedAfterResize(): Promise<void> {
    await until(
      () => this.events.flatMap(({ type }) => (type === 'append' ? [] : type)).join(' '),
      (types) => types.endsWith('size snapshot'),
    );
  }

  /** Stops reading from the socket, as a stalled reader would. */
  pause(): void {
    this.#response.pause();
  }

  resume(): void {
    this.#response.resume();
  }

  close(): void {
    this.#response.destroy();
  }

  #take(block: string): void {
    const lines = block.split('\n');
    const field = (name: string) =>
      lines.find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
    const [type, id, data] = [field('event'), field('id'), field('data')];
    if (!type || !data) return;
    const { data64 = '', ...fields } = JSON.parse(data);
    const bytes = Buffer.from(data64, 'base64');
    this.events.push({ type, id: id === undefined ? undefined : Number(id), fields, bytes });
  }
}
