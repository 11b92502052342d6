// Bounds the remote listener's connections without letting idle ones keep a phone out. At the limit, a new connection
// takes the place of one that is doing nothing for a paired device.
import type { IncomingMessage, Server } from 'node:http';
import type { Socket } from 'node:net';

/** Room for every stream that devices may hold, and calls beside them, while leaving descriptors for shells. */
export const MAX_CONNECTIONS = 768;

interface Connection {
  socket: Socket;
  address: string;
  /** The requests that it has sent and that have not been answered in full. */
  requests: Set<IncomingMessage>;
}

/** TLS wraps a socket in another, and only their two ends tell that they are one connection. */
const endsOf = ({ localAddress, remoteAddress, remotePort }: Socket): string =>
  `${localAddress} ${remoteAddress} ${remotePort}`;

/** The oldest of the address that has the most, so that a flood from one address pushes out only its own. */
function mostExpendable(connections: Connection[]): Connection | undefined {
  const byAddress = [...Map.groupBy(connections, ({ address }) => address).values()];
  return byAddress.toSorted((one, other) => other.length - one.length)[0]?.[0];
}

/** Call it before adding other listeners to `server`, which may change what a socket gives as its address. */
export function limitConnections(server: Server, fromDevice: (request: IncomingMessage) => boolean): void {
  const open = new Map<string, Connection>();
  const carriers = new WeakMap<Socket, Connection | undefined>();
  const forget = (ends: string, socket: Socket): unknown =>
    open.get(ends)?.socket === socket && open.delete(ends);

  server.on('connection', (socket) => {
    const ends = endsOf(socket);
    open.set(ends, { socket, address: socket.remoteAddress ?? '', requests: new Set() });
    socket.once('close', () => forget(ends, socket));
    // A socket's `close` comes a turn after it is destroyed, and more may connect within that turn.
    const live = open.size > MAX_CONNECTIONS ? [...open.values()].filter((one) => !one.socket.destroyed) : [];
    if (live.length <= MAX_CONNECTIONS) return;
    mostExpendable(live.filter(({ requests }) => ![...requests].some(fromDevice)))?.socket.destroy();
  });

  const begin = (request: IncomingMessage): Connection | undefined => {
    const { socket } = request;
    if (!carriers.has(socket)) carriers.set(socket, open.get(endsOf(socket)));
    const connection = carriers.get(socket);
    connection?.requests.add(request);
    return connection;
  };
  server.on('upgrade', begin);
  server.on('request', (request, response) => {
    const connection = begin(request);
    response.once('close', () => connection?.requests.delete(request));
  });
}
