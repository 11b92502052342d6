// The two servers: plain HTTP on loopback for everyone, and the remote one for devices.
import { createServer, type Server } from 'node:http';
import { once } from 'es-toolkit';
import type { Store } from '../../storage/database/store';
import type { RemoteListener } from './remote-listener';
import { handlersFor, type RoutesOptions } from './routes';
import { listenAgain, SERVER_OPTIONS, stopperOf, type Upgrade } from './server';

export async function listenLocally({
  instance,
}: Store): Promise<{ server: Server; url: string; stop: () => void }> {
  const server = createServer(SERVER_OPTIONS);
  const stop = stopperOf(server);
  const localPort = await listenAgain(server, '127.0.0.1', instance.record.localPort);
  instance.update({ localPort });
  return { server, url: `http://127.0.0.1:${localPort}`, stop };
}

export function serveRoutes(
  local: Server,
  remote: RemoteListener,
  routes: Omit<RoutesOptions, 'remoteNames'>,
): void {
  const options = { ...routes, remoteNames: () => remote.known };
  const locally = handlersFor('local', options);
  local.on('request', locally.request).on('upgrade', (...offer: Upgrade) => locally.upgrade(...offer));
  // Built on first use, since most runs never pair a device.
  const remotely = once(() => handlersFor('remote', options));
  remote.requested.on((exchange) => remotely().request(...exchange));
  remote.upgradeRequested.on((offer) => remotely().upgrade(...offer));
}
