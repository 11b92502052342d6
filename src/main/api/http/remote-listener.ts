// The listener for devices. It is open only while one could call, and follows its settings and its certificate's
// files. A change that cannot be made leaves what was working in place.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createServer as createTlsServer, Server as TlsServer } from 'node:https';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { messageOf, RequestError } from '@shared/errors';
import { Signal } from '@shared/signal';
import { isLoopback, machineNames } from '../../access/devices/addresses';
import { type Certificate, loadCertificate } from '../../access/devices/certificate';
import { LastOrigin } from '../../access/devices/last-origin';
import { type Binding, knownTo, type Route, routesTo } from '../../access/devices/origins';
import { loadOwnCertificate } from '../../access/devices/own-certificate';
import type { Uses } from '../services';
import { limitConnections } from './connection-limit';
import { isFromDevice } from './credential';
import { Forwarding } from './forwarded';
import { listen, listenAgain, SERVER_OPTIONS, stopperOf, type Upgrade } from './server';

/** How soon a renewed certificate, a freed port or a new address is noticed. A check reads two small files. */
const RECHECK_MS = 3000;
/** Once nothing needs the listener, it stays this long, so that a phone which has just been revoked can learn that. */
export const UNNEEDED_MS = 15_000;
/** Ample on a poor mobile link. Until then, a silent stranger holds one of those connections. */
const HANDSHAKE_MS = 20_000;
/** What only a phone asks for: the phone page's stream, and the viewer routes other than `pair` and `hello`. */
const PHONE_CALL = /^\/agentmux\/viewer\/(?!pair|hello)|\?kind=phone$/;

type RemoteServices = Uses<
  'dataFolder' | 'devices' | 'notices' | 'pairing' | 'settings' | 'store' | 'system'
>;

interface Running extends Binding {
  certificate: Certificate | undefined;
  server: Server;
  stop(): void;
}

function listenFault(error: unknown, host: string, port: number): RequestError {
  const causes: Record<string, string> = {
    EADDRINUSE: `another program is using port ${port}; end it, or change remote.port`,
    EACCES: `this user may not listen on port ${port}; change remote.port`,
    EADDRNOTAVAIL: `${host} is not one of this machine's addresses at present; check remote.host`,
  };
  const cause =
    causes[(error as NodeJS.ErrnoException).code ?? ''] ??
    `${messageOf(error)}; check remote.host and remote.port`;
  return new RequestError(409, `Tandem cannot listen for devices: ${cause} in the settings.`);
}

export class RemoteListener {
  /** These come from whichever server is running, as a server's own events do. */
  readonly requested = new Signal<[IncomingMessage, ServerResponse]>();
  readonly upgradeRequested = new Signal<Upgrade>();
  /** The host names and origins that it answers to. */
  known: readonly string[] = [];
  readonly #forwarding = new Forwarding();
  readonly #lastOrigin: LastOrigin;
  #running: Running | undefined;
  #routes: readonly Route[] = [];
  #recheck: NodeJS.Timeout | undefined;
  #unneededSince: number | undefined;
  #stopped = false;
  /** What was last said to be wrong, so that a dismissed notice stays dismissed. */
  #trouble: string | undefined;
  /** Changes happen one at a time. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly services: RemoteServices) {
    this.#lastOrigin = new LastOrigin(join(services.dataFolder, 'remote.origin'));
  }

  /** The origin by which a phone reaches Tandem, if there is one. */
  get origin(): string | undefined {
    const publicUrl = this.#publicUrl;
    if (publicUrl) return new URL(publicUrl).origin;
    return (this.#routes.find(({ origin }) => origin === this.#lastOrigin.value) ?? this.#routes[0])?.origin;
  }

  /** Starts if a device needs it, and from now on follows the settings. */
  async follow(): Promise<void> {
    const { settings } = this.services;
    const apply = async (): Promise<void> => {
      if (this.#recheck || this.#needed) await this.#refresh();
    };
    settings.changed.on(() => void apply());
    await apply();
  }

  /** Starts for a pairing, or throws why it cannot run as the settings say. */
  open(): Promise<{ routes: [Route, ...Route[]]; fingerprint: string }> {
    return this.#inTurn(async () => {
      this.#unneededSince = undefined;
      const running = await this.#reconcile();
      this.#keepPort(running.port);
      this.#tell(undefined);
      const { fingerprint } = running.certificate ?? (await this.#selfSigned());
      return { routes: routesTo(running, this.#publicUrl), fingerprint };
    });
  }

  /** Without starting. */
  fingerprint(): Promise<string> {
    return this.#inTurn(async () => (this.#running?.certificate ?? (await this.#selfSigned())).fingerprint);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearInterval(this.#recheck);
    await this.#turn;
    this.#close();
  }

  get #publicUrl(): string {
    return this.services.settings.values['remote.publicUrl'];
  }

  get #needed(): boolean {
    const { devices, pairing } = this.services;
    return devices.anyRemote || pairing.awaitsRemote;
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(work);
    this.#turn = Promise.allSettled([done]);
    return done;
  }

  #refresh(): Promise<void> {
    return this.#inTurn(async () => {
      const now = performance.now();
      this.#unneededSince = this.#needed ? undefined : (this.#unneededSince ?? now);
      if (now - (this.#unneededSince ?? now) >= UNNEEDED_MS) return this.#retire();
      try {
        const { port } = await this.#reconcile();
        const kept = this.services.store.instance.record.remotePort;
        this.#tell(
          port === kept
            ? undefined
            : `Another program is using port ${kept}, so paired devices cannot connect. End it and start Tandem again, or pair them again.`,
        );
      } catch (error) {
        const outcome = this.#running ? ' Until then, devices connect as before.' : '';
        this.#tell(messageOf(error) + outcome);
      }
    });
  }

  /** It stays off until the next pairing. */
  #retire(): void {
    clearInterval(this.#recheck);
    this.#recheck = undefined;
    this.#close();
    this.known = [];
    this.#routes = [];
    this.#tell(undefined);
  }

  #tell(trouble: string | undefined): void {
    if (trouble === this.#trouble) return;
    this.#trouble = trouble;
    if (trouble) this.services.notices.post('remote', 'warning', trouble);
    else this.services.notices.withdraw('remote');
  }

  async #reconcile(): Promise<Running> {
    if (this.#stopped) throw new RequestError(409, 'Tandem is quitting.');
    this.#recheck ??= setInterval(() => void this.#refresh(), RECHECK_MS).unref();
    const { values } = this.services.settings;
    const { 'remote.host': host, 'remote.port': port } = values;
    // Whatever fails below, it must not stay open on an address that the user has taken away.
    if (this.#running && host && this.#running.host !== host && !isLoopback(this.#running.host))
      this.#close();
    try {
      const own = await loadOwnCertificate(values, this.services.system.home);
      const behindProxy = isLoopback(host) && values['remote.publicUrl'] !== '';
      const certificate = own ?? (behindProxy ? undefined : await this.#selfSigned());
      const running = this.#running;
      if (running?.host !== host || (port && port !== running.port) || !running.certificate !== !certificate)
        return await this.#move(host, port, certificate);
      if (
        certificate &&
        running.server instanceof TlsServer &&
        certificate.cert !== running.certificate?.cert
      )
        running.server.setSecureContext({ key: certificate.key, cert: certificate.cert });
      running.certificate = certificate;
      return running;
    } finally {
      this.known = this.#running ? knownTo(this.#running, this.#publicUrl) : [];
      this.#routes = this.#running ? routesTo(this.#running, this.#publicUrl) : [];
    }
  }

  async #move(host: string, wantedPort: number, certificate: Certificate | undefined): Promise<Running> {
    const { store, devices } = this.services;
    const before = this.#running;
    const port = wantedPort || (before?.port ?? store.instance.record.remotePort);
    if (before?.port === port) this.#close();
    try {
      const running = await this.#listen({ host, port, certificate }, wantedPort ? listen : listenAgain);
      this.#close();
      this.#running = running;
      // Paired devices know the old port, so a stand-in for it is not kept until one pairs there.
      if (wantedPort || !port || !devices.anyRemote) this.#keepPort(running.port);
      return running;
    } catch (error) {
      if (before) this.#running ??= await this.#listen(before, listen);
      throw error;
    }
  }

  async #listen(
    { host, port, certificate }: Pick<Running, keyof Binding>,
    bind: typeof listen,
  ): Promise<Running> {
    const server = certificate
      ? createTlsServer({
          ...SERVER_OPTIONS,
          key: certificate.key,
          cert: certificate.cert,
          handshakeTimeout: HANDSHAKE_MS,
        })
      : createServer(SERVER_OPTIONS);
    limitConnections(server, isFromDevice);
    const stop = stopperOf(server);
    const running = { host, port, certificate, server, stop };
    try {
      running.port = await bind(server, host || undefined, port);
    } catch (error) {
      throw listenFault(error, host, port);
    }
    server.on('request', (request, response) => {
      this.#forwarding.apply(request, this.#publicUrl !== '');
      this.#noteOrigin(request, response);
      this.requested.emit([request, response]);
    });
    server.on('upgrade', (request, socket, head) => {
      this.#forwarding.apply(request, this.#publicUrl !== '');
      this.#noteOrigin(request, socket);
      this.upgradeRequested.emit([request, socket, head]);
    });
    return running;
  }

  #noteOrigin(request: IncomingMessage, connection: Writable): void {
    const origin = `https://${request.headers.host}`;
    if (origin === this.#lastOrigin.value || !PHONE_CALL.test(request.url ?? '')) return;
    connection.once('close', () => {
      const admitted = !this.#stopped && isFromDevice(request);
      if (admitted && this.#routes.some((route) => route.origin === origin)) this.#lastOrigin.note(origin);
    });
  }

  #keepPort(remotePort: number): void {
    const { instance } = this.services.store;
    if (instance.record.remotePort !== remotePort) instance.update({ remotePort });
  }

  #selfSigned(): Promise<Certificate> {
    return loadCertificate(join(this.services.dataFolder, 'remote.pem'), machineNames);
  }

  #close(): void {
    this.#running?.stop();
    this.#running = undefined;
  }
}
