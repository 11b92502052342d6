// A reader of a shell's feed, which checks every offset and can draw what it was sent.
import type { IncomingMessage } from 'node:http';
import xterm from '@xterm/headless';
import type { Client } from '../test/support/client.ts';
import type { Ledger } from './ledger.ts';

interface FeedEvent {
  type: string;
  bytes: Buffer;
  offset: number;
  next_offset: number;
  rows: number;
  cols: number;
  reason: string;
  exit_code: number;
}

export class Viewer {
  readonly #client: Client;
  readonly #path: string;
  readonly #ledger: Ledger;
  #response: IncomingMessage | undefined;
  /** From the last snapshot on. */
  #events: FeedEvent[] = [];
  #offset: number | undefined;
  /** Appends that did not start where the event before them ended. */
  readonly jumps: { from: number | undefined; to: number }[] = [];
  largestSnapshot = 0;
  exitCode: number | undefined;

  constructor(client: Client, path: string, ledger: Ledger) {
    this.#client = client;
    this.#path = path;
    this.#ledger = ledger;
  }

  /** The last snapshot, and the appends after it. */
  get text(): string {
    return Buffer.concat(this.#events.map(({ bytes }) => bytes)).toString();
  }

  get joined(): boolean {
    return this.#offset !== undefined;
  }

  /** After `vanish`, it asks to resume. */
  async connect(): Promise<this> {
    const headers = this.joined ? { 'Last-Event-ID': String(this.#offset) } : undefined;
    const response = await this.#client.open('GET', this.#path, undefined, headers);
    if (response.statusCode !== 200) throw new Error(`GET ${this.#path} gave ${response.statusCode}.`);
    this.#response = response;
    let rest = '';
    response.setEncoding('utf8').on('data', (chunk: string) => {
      if (response.destroyed) return;
      const blocks = (rest + chunk).split('\n\n');
      rest = blocks.pop()!;
      for (const block of blocks) this.#take(block);
    });
    return this;
  }

  stall(): void {
    this.#response!.pause();
  }

  resume(): void {
    this.#response!.resume();
  }

  vanish(): void {
    this.#response!.destroy();
  }

  /** Right-trimmed rows, as a fresh terminal shows them. */
  async screen(): Promise<string[]> {
    const terminal = new xterm.Terminal({ allowProposedApi: true, logLevel: 'off' });
    const parsed = () => new Promise<void>((resolve) => terminal.write('\0', resolve));
    for (const { type, bytes, rows, cols } of this.#events.slice()) {
      if (type !== 'append') {
        await parsed();
        terminal.resize(cols, rows);
      }
      if (bytes.length > 0) terminal.write(bytes);
    }
    await parsed();
    const { active } = terminal.buffer;
    const lines = Array.from({ length: terminal.rows }, (_, row) =>
      active
        .getLine(active.baseY + row)!
        .translateToString()
        .trimEnd(),
    );
    terminal.dispose();
    return lines;
  }

  #take(block: string): void {
    const [, type, data] = /^event: (\w+)\n(?:id: \d+\n)?data: (.*)$/s.exec(block) ?? [];
    if (!type || !data) return;
    const { data64 = '', ...fields } = JSON.parse(data);
    const event: FeedEvent = { type, bytes: Buffer.from(data64, 'base64'), ...fields };
    if (type === 'snapshot') {
      this.#events = [event];
      this.#offset = event.next_offset;
      this.largestSnapshot = Math.max(this.largestSnapshot, event.bytes.length);
    } else if (type === 'append') {
      if (event.offset !== this.#offset) this.jumps.push({ from: this.#offset, to: event.offset });
      this.#offset = event.offset + event.bytes.length;
      this.#ledger.did('appends whose offset was checked');
      this.#events.push(event);
    } else if (type === 'size') this.#events.push(event);
    else if (type === 'exit') this.exitCode = event.exit_code;
    else if (event.reason === 'behind') this.#ledger.did('viewers that fell behind and got a snapshot');
  }
}
