// Starting and stopping a server, and what it does with an offer to upgrade.
import { once } from 'node:events';
import { type IncomingMessage, type Server, type ServerOptions, STATUS_CODES } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Duplex } from 'node:stream';

/** What a server's `upgrade` event gives. */
export type Upgrade = [request: IncomingMessage, connection: Duplex, head: Buffer];

/** Any other offer to upgrade, such as curl's to HTTP/2, is an ordinary request. */
export const SERVER_OPTIONS: ServerOptions = {
  shouldUpgradeCallback: ({ url, headers }) =>
    (url?.startsWith('/ws/') ?? false) && headers.upgrade?.toLowerCase() === 'websocket',
};

export async function listen(server: Server, host: string | undefined, port: number): Promise<number> {
  await once(server.listen({ host, port }), 'listening');
  return (server.address() as AddressInfo).port;
}

/** On the port used last time, so that saved addresses keep working, or else on any. */
export async function listenAgain(
  server: Server,
  host: string | undefined,
  lastPort: number,
): Promise<number> {
  return listen(server, host, lastPort).catch((error: unknown) => {
    if (lastPort === 0) throw error;
    return listen(server, host, 0);
  });
}

/** Gives the function that stops a server. Node's `closeAllConnections` misses those still in their TLS handshake. */
export function stopperOf(server: Server): () => void {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  return () => {
    server.close();
    server.closeAllConnections();
    for (const socket of sockets) socket.destroy();
  };
}

export function refuseUpgrade(socket: Duplex, status: number, error: string): void {
  const body = JSON.stringify({ error });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Content-Type: application/json',
    'Connection: close',
  ];
  socket.end([...head, `Content-Length: ${Buffer.byteLength(body)}`, '', body].join('\r\n'), () =>
    socket.destroy(),
  );
}
