// A proxy on loopback before a Tandem, which a test can make lose bytes, cut connections and turn WebSockets away.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export class Relay {
  origin = '';
  /** `strip` passes the request on as a plain one, as nginx does unless it is told otherwise. */
  upgrades: 'pass' | 'strip' | 'ignore' = 'pass';
  /** Bytes that go this way are swallowed, until `cut`. */
  losing: 'up' | 'down' | undefined;
  /** How many bytes have been swallowed since the last `cut`. */
  lost = 0;
  /** While false, every new connection is closed. */
  reachable = true;
  /** The first line of each request, such as `GET /path`. */
  readonly requests: string[] = [];
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (near) => this.#accept(near));
  readonly #upstream: number;

  constructor(upstream: number) {
    this.#upstream = upstream;
  }

  async start(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  cut(): void {
    for (const socket of this.#sockets) socket.destroy();
    this.losing = undefined;
    this.lost = 0;
  }

  stop(): void {
    this.#server.close();
    this.cut();
  }

  #accept(near: Socket): void {
    if (!this.reachable) return void near.destroy();
    const far = connect({ port: this.#upstream, host: '127.0.0.1', noDelay: true });
    for (const [from, to, way] of [
      [near, far, 'up'],
      [far, near, 'down'],
    ] as const) {
      this.#sockets.add(from);
      from.on('error', () => to.destroy());
      from.on('close', () => this.#sockets.delete(from) && to.end());
      from.on('data', (bytes: Buffer) => {
        if (this.losing === way) this.lost += bytes.length;
        else to.write(way === 'up' ? this.#passed(bytes) : bytes);
      });
    }
  }

  #passed(bytes: Buffer): Buffer {
    const text = bytes.toString('latin1');
    const request = /^(?:GET|POST) \S+/.exec(text)?.[0];
    if (request) this.requests.push(request);
    if (!request?.startsWith('GET /ws/') || this.upgrades === 'pass') return bytes;
    return Buffer.from(this.upgrades === 'strip' ? text.replace(/^upgrade:.*\r\n/im, '') : '', 'latin1');
  }
}
