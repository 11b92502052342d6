// Behind a proxy every request comes from loopback, so a limit on one address would shut everyone out together.
import type { IncomingMessage } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { isLoopback } from '../../access/devices/addresses';

export class Forwarding {
  readonly #peers = new WeakMap<Socket, string>();

  /**
   * Makes the socket's `remoteAddress` that of this request's sender. Only a proxy on this machine is believed, and
   * only for the last entry, which is its own: the earlier ones are whatever the sender wrote.
   */
  apply({ socket, headers }: IncomingMessage, proxied: boolean): void {
    const peer = this.#peers.get(socket) ?? socket.remoteAddress ?? '';
    this.#peers.set(socket, peer);
    const last =
      String(headers['x-forwarded-for'] ?? '')
        .split(',')
        .at(-1)
        ?.trim() ?? '';
    const value = proxied && isLoopback(peer) && isIP(last) ? last : peer;
    if (value !== socket.remoteAddress)
      Object.defineProperty(socket, 'remoteAddress', { value, configurable: true });
  }
}
