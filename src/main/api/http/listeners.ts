// The two servers: plain HTTP on loopback for everyone, and the remote one for devices.
import { createServer } from 'node:http';
import { RemoteListener, type RemoteServices } from './remote-listener';
import { handlersFor, type RoutesOptions } from './routes';
import { listenAgain, SERVER_OPTIONS, stopperOf } from './server';

export class Listeners {
  url = '';
  readonly remote: RemoteListener;
  readonly #routes: RoutesOptions & { services: RemoteServices };
  #stopLocal: (() => void) | undefined;

  constructor(routes: Omit<RoutesOptions, 'remoteNames'> & { services: RemoteServices }) {
    this.#routes = { ...routes, remoteNames: () => this.remote.known };
    this.remote = new RemoteListener(routes.services, () => handlersFor('remote', this.#routes));
  }

  async startLocal(): Promise<void> {
    const { instance } = this.#routes.services.store;
    const handlers = handlersFor('local', this.#routes);
    const server = createServer(SERVER_OPTIONS, handlers.request);
    server.on('upgrade', (request, socket, head) => handlers.upgrade(request, socket, head));
    this.#stopLocal = stopperOf(server);
    const localPort = await listenAgain(server, '127.0.0.1', instance.record.localPort);
    instance.update({ localPort });
    this.url = `http://127.0.0.1:${localPort}`;
  }

  async stop(): Promise<void> {
    this.#stopLocal?.();
    await this.remote.stop();
  }
}
