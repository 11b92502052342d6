// The two servers: plain HTTP on loopback for everyone, and TLS for devices, which is off until it is needed.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import { messageOf, RequestError } from '@shared/errors';
import { machineNames, networkAddresses } from '../devices/addresses';
import { type Certificate, loadCertificate } from '../devices/certificate';
import { requestListener, type RoutesOptions } from './routes';

const EVERY_INTERFACE = ['', '0.0.0.0', '::'];

async function listen(server: Server, host: string | undefined, port: number): Promise<number> {
  await once(server.listen({ host, port }), 'listening');
  return (server.address() as AddressInfo).port;
}

/** On the port used last time, so that saved addresses keep working, or else on any. */
async function listenAgain(server: Server, host: string | undefined, lastPort: number): Promise<number> {
  return listen(server, host, lastPort).catch((error: unknown) => {
    if (lastPort === 0) throw error;
    return listen(server, host, 0);
  });
}

/** Gives the function that stops a server. Node's `closeAllConnections` misses those still in their TLS handshake. */
function stopperOf(server: Server): () => void {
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

interface Remote {
  stop(): void;
  port: number;
  /** The settings that it was started with. */
  host: string;
  wantedPort: number;
}

export class Listeners {
  url = '';
  readonly #routes: RoutesOptions;
  readonly #certificatePath: string;
  #stopLocal: (() => void) | undefined;
  #stopped = false;
  #remote: Remote | undefined;
  #certificate: Promise<Certificate> | undefined;
  /** Starts and stops of the remote listener happen one at a time. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(routes: Omit<RoutesOptions, 'remoteNames'>, certificatePath: string) {
    this.#routes = { ...routes, remoteNames: () => this.#remoteNames() };
    this.#certificatePath = certificatePath;
  }

  get remoteStarted(): boolean {
    return this.#remote !== undefined;
  }

  async startLocal(): Promise<void> {
    const { instance } = this.#routes.services.store;
    const server = createServer(requestListener('local', this.#routes));
    this.#stopLocal = stopperOf(server);
    const localPort = await listenAgain(server, '127.0.0.1', instance.record.localPort);
    instance.update({ localPort });
    this.url = `http://127.0.0.1:${localPort}`;
  }

  /** Starts the remote listener, or moves it to where the settings now say. Gives its origin. */
  startRemote(): Promise<string> {
    const started = this.#turn.then(() => this.#startRemote());
    this.#turn = Promise.allSettled([started]);
    return started;
  }

  certificate(): Promise<Certificate> {
    this.#certificate ??= loadCertificate(this.#certificatePath, this.#remoteNames()).catch(
      (error: unknown) => {
        this.#certificate = undefined;
        throw new RequestError(
          500,
          `Could not keep a certificate at ${this.#certificatePath}: ${messageOf(error)}.`,
        );
      },
    );
    return this.#certificate;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#stopLocal?.();
    await this.#turn;
    this.#remote?.stop();
  }

  async #startRemote(): Promise<string> {
    if (this.#stopped) throw new RequestError(409, 'Tandem is quitting.');
    const { 'remote.host': host, 'remote.port': wantedPort } = this.#routes.services.settings.values;
    if (this.#remote?.host !== host || this.#remote.wantedPort !== wantedPort) {
      this.#remote?.stop();
      this.#remote = undefined;
      this.#remote = await this.#listenRemote(host, wantedPort);
    }
    const name = EVERY_INTERFACE.includes(host) ? (networkAddresses()[0] ?? '127.0.0.1') : host;
    return `https://${isIPv6(name) ? `[${name}]` : name}:${this.#remote.port}`;
  }

  async #listenRemote(host: string, wantedPort: number): Promise<Remote> {
    const { instance } = this.#routes.services.store;
    const { pem } = await this.certificate();
    const server = createTlsServer({ key: pem, cert: pem }, requestListener('remote', this.#routes));
    const stop = stopperOf(server);
    try {
      const port = wantedPort
        ? await listen(server, host || undefined, wantedPort)
        : await listenAgain(server, host || undefined, instance.record.remotePort);
      instance.update({ remotePort: port });
      return { stop, port, host, wantedPort };
    } catch (error) {
      throw new RequestError(
        409,
        `Phones cannot connect (${messageOf(error)}); check remote.host and remote.port in the settings.`,
      );
    }
  }

  #remoteNames(): string[] {
    const host = this.#routes.services.settings.values['remote.host'].toLowerCase();
    return EVERY_INTERFACE.includes(host) ? machineNames() : [...new Set([host, ...machineNames()])];
  }
}
