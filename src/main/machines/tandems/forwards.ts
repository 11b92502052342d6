// Loopback ports here that lead to a machine's services. Each lasts through breaks, so a browser's tab goes on working.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { RequestError } from '@shared/errors';

/** The ports of one machine, and the connections to each. Every connection is an ssh process. */
const [MAX_PORTS, MAX_CONNECTIONS] = [100, 64];

export class Forwards {
  readonly #servers = new Map<number, Promise<Server>>();

  /** `dial` gives nothing while the machine is lost. */
  constructor(private readonly dial: (port: number) => Duplex | undefined) {}

  /** The port here is any free one, since the person's own dev server may want the same number. */
  async open(port: number): Promise<number> {
    if (!this.#servers.has(port) && this.#servers.size >= MAX_PORTS)
      throw new RequestError(409, `${MAX_PORTS} ports of that machine are open here already.`);
    const server = this.#servers.get(port) ?? this.#listen(port);
    this.#servers.set(port, server);
    return ((await server).address() as AddressInfo).port;
  }

  close(): void {
    for (const server of this.#servers.values()) void server.then((open) => open.close());
  }

  async #listen(port: number): Promise<Server> {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
      const there = this.dial(port);
      if (there) pipeline(socket, there, socket, () => there.destroy());
      else socket.destroy();
      // The other end has gone by then, so nothing more can be sent to it.
      socket.on('finish', () => socket.destroy());
    });
    server.maxConnections = MAX_CONNECTIONS;
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
  }
}
