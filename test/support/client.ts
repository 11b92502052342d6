// One caller of a running Tandem. It imports only Node, so unit tests, Playwright tests and benchmarks can share it.
import { once } from 'node:events';
import { type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import { connect, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import type { Grant } from '../../src/shared/api/devices.ts';
import type { AnswerAt, BodyAt } from './routes.ts';

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  /** Parsed, if it is JSON. */
  body: any;
}

type Headers = Record<string, string>;

/** A path with no leading slash is under `/api/v1`. A string body is sent as it is, and any other as JSON. */
export class Client {
  readonly origin: string;
  readonly credential: string | undefined;
  /** For an `https` origin: the only certificate that is accepted. */
  readonly fingerprint: string | undefined;

  constructor(origin: string, credential?: string, fingerprint?: string) {
    this.origin = origin;
    this.credential = credential;
    this.fingerprint = fingerprint;
  }

  /** Another caller on the same listener. */
  as(credential: string | undefined): Client {
    return new Client(this.origin, credential, this.fingerprint);
  }

  /** Like `post`, `patch` and `delete`, it has its operation's types, gives the body of a success and throws otherwise. */
  get<Path extends string>(path: Path): Promise<AnswerAt<'GET', Path>> {
    return this.#succeed('GET', path);
  }

  post<Path extends string>(path: Path, body?: BodyAt<'POST', Path>): Promise<AnswerAt<'POST', Path>> {
    return this.#succeed('POST', path, body);
  }

  patch<Path extends string>(path: Path, body?: BodyAt<'PATCH', Path>): Promise<AnswerAt<'PATCH', Path>> {
    return this.#succeed('PATCH', path, body);
  }

  delete<Path extends string>(path: Path, body?: BodyAt<'DELETE', Path>): Promise<AnswerAt<'DELETE', Path>> {
    return this.#succeed('DELETE', path, body);
  }

  /** Gives the answer whatever its status. A feed is hung up on once its headers have come. */
  async send(method: string, path: string, body?: unknown, headers?: Headers): Promise<Answer> {
    const response = await this.open(method, path, body, headers);
    const type = response.headers['content-type'] ?? '';
    const content = type === 'text/event-stream' ? '' : await text(response);
    response.destroy();
    return {
      status: response.statusCode!,
      headers: response.headers,
      body: content && type.startsWith('application/json') ? JSON.parse(content) : content,
    };
  }

  /** Gives the response with its body unread. Each has its own connection, which ends with it. */
  async open(method: string, path: string, body?: unknown, headers?: Headers): Promise<IncomingMessage> {
    const socket = await this.#connect();
    const content = typeof body === 'string' ? body : JSON.stringify(body);
    return new Promise((resolve, reject) => {
      request({
        createConnection: () => socket,
        method,
        path: path.startsWith('/') ? path : `/api/v1/${path}`,
        headers: {
          Host: new URL(this.origin).host,
          Connection: 'keep-alive',
          ...(this.credential && { 'X-AuthKey': this.credential }),
          ...(content && { 'Content-Length': Buffer.byteLength(content) }),
          ...headers,
        },
      })
        .on('response', (response) => resolve(response.once('close', () => socket.destroy())))
        .on('error', reject)
        .end(content);
    });
  }

  async #succeed(method: string, path: string, body?: unknown): Promise<any> {
    const answer = await this.send(method, path, body);
    if (answer.status < 300) return answer.body;
    throw new Error(`${method} ${path} gave ${answer.status}: ${JSON.stringify(answer.body)}`);
  }

  async #connect(): Promise<Socket> {
    const { protocol, hostname, port } = new URL(this.origin);
    const address = { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port) };
    if (protocol === 'http:') return connect(address).setNoDelay();
    // The certificate is self-signed, so the pin stands in for the chain. Nothing is sent before it is checked.
    const socket = connectTls({ ...address, rejectUnauthorized: false });
    await once(socket, 'secureConnect');
    const found = socket.getPeerCertificate().fingerprint256.replaceAll(':', '').toLowerCase();
    if (found === this.fingerprint) return socket;
    socket.destroy();
    throw new Error(`${this.origin} has the certificate ${found}, not ${this.fingerprint}.`);
  }
}

/** Pairs a device, which then calls the remote listener. */
export async function pairDevice(
  owner: Client,
  grant: Grant = 'view',
): Promise<{ id: string; client: Client }> {
  const { origin, code, fingerprint } = await owner.post('pairing', { grant });
  const stranger = new Client(origin, undefined, fingerprint);
  const paired = await stranger.post('/agentmux/viewer/pair', { code, device_name: `A phone (${grant})` });
  return { id: paired.device_id, client: stranger.as(paired.token) };
}
