// One listener's request handler: the origin check, a route for each declared operation, extensions' routes, and the pages.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono } from 'hono';
import { type OperationName, operationNames, operations, routeOf } from '@shared/api';
import type { Declaration } from '@shared/api/declare';
import { messageOf, RequestError, TooOften } from '@shared/errors';
import type { Listener } from '../../access/access';
import { LOOPBACK_NAMES } from '../../access/devices/addresses';
import type { Dispatcher } from '../operations/dispatcher';
import { requestExtension } from '../operations/extension-calls';
import type { Dispatched, FeedOffer, MessageOffer, Permitted } from '../operations/handler';
import type { Uses } from '../services';
import { readJsonBody, uploadOf } from './body';
import { CHANNEL_SOCKETS, serveChannel } from './channel-socket';
import { admitCaller, type CredentialServices } from './credential';
import { fileResponse } from './file';
import { foreignRequest } from './origin-check';
import { pageAt } from './pages';
import { refuseUpgrade, type Upgrade } from './server';
import { serveFeed, serveMessages } from './sse';
import { admitStream } from './streams';
import { addToolPages, type Env } from './tool-pages';
import { serveTool } from './tool-sockets';

type RouteServices = CredentialServices &
  Uses<'extensions' | 'jobs' | 'panes' | 'privateShells' | 'rights' | 'statuses' | 'tracker' | 'watchers'>;

export interface RoutesOptions {
  services: RouteServices;
  dispatcher: Dispatcher;
  /** The folder of the built pages. */
  pages: string;
  /** The names that the remote listener answers to. */
  remoteNames(): readonly string[];
}

/** For a refusal that names no time. It is how long wrong pairing codes are held against an address. */
const RETRY_SECONDS = 60;

export interface Handlers {
  request: RequestListener;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

/** Straight to the socket: a web `Response` and its stream would add a tenth to the time of a short `run`. */
function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const text = JSON.stringify(body);
  const headers = {
    'Content-Type': 'application/json',
    'Content-Length': Buffer.byteLength(text),
    'Cache-Control': 'no-store',
  };
  response.writeHead(status, headers).end(text);
}

function fieldsOf(
  c: Context<Env>,
  { body }: Declaration,
  { quotas }: Uses<'quotas'>,
): Record<string, unknown> | Promise<Record<string, unknown>> {
  if (body && /^multipart\/form-data/i.test(c.req.header('content-type') ?? ''))
    throw new RequestError(400, "Send the file's own bytes and not a form, as with curl --data-binary.");
  return c.req.method === 'GET' || body ? c.req.query() : readJsonBody(c.env.incoming, c.var.caller, quotas);
}

function callerGone(response: ServerResponse): AbortSignal {
  const gone = new AbortController();
  response.once('close', () => response.writableFinished || gone.abort());
  return gone.signal;
}

function sendFeed(c: Context<Env>, offer: Permitted<FeedOffer>, services: Uses<'quotas' | 'watchers'>): void {
  const { incoming, outgoing } = c.env;
  admitStream(outgoing, c.var.caller, services.quotas);
  serveFeed(incoming, outgoing, offer, () => services.watchers.add(c.var.caller, offer.pane));
}

async function handle(c: Context<Env>, name: OperationName, options: RoutesOptions): Promise<Response> {
  const { services, dispatcher } = options;
  const { incoming, outgoing } = c.env;
  const { caller } = c.var;
  const declaration: Declaration = operations[name];
  const body =
    declaration.body &&
    uploadOf(incoming, services.quotas.uploadBytes(caller), () =>
      services.access.require(caller, declaration.also),
    );
  const result = await dispatcher.dispatch(
    name,
    { caller, address: incoming.socket.remoteAddress ?? '', signal: callerGone(outgoing), body },
    async () => ({
      ...(await fieldsOf(c, declaration, services)),
      ...c.req.param(),
    }),
  );
  if (incoming.method === 'HEAD') return c.body(null);
  if (declaration.output === 'file') {
    const file = result as Dispatched<'attachments.get'>;
    if (!outgoing.destroyed)
      outgoing.once(
        'close',
        file.permit.whenLost(() => outgoing.destroy()),
      );
    return fileResponse(file);
  }
  if (declaration.output === 'messages') {
    admitStream(outgoing, c.var.caller, services.quotas);
    serveMessages(outgoing, result as Permitted<MessageOffer>);
  } else if (declaration.output === 'feed') {
    sendFeed(c, result as Permitted<FeedOffer>, services);
  } else sendJson(outgoing, declaration.status ?? 200, result);
  return RESPONSE_ALREADY_SENT;
}

async function handleExtension(c: Context<Env>, services: RouteServices): Promise<Response> {
  const { incoming, outgoing } = c.env;
  const { caller } = c.var;
  const { pathname, search } = new URL(c.req.url);
  const [, name = '', path = ''] = /^\/api\/x\/([^/]*)(.*)$/.exec(pathname) ?? [];
  const { method = '' } = incoming;
  const answer = await requestExtension(
    services,
    { caller, signal: callerGone(outgoing) },
    {
      name,
      method,
      target: path + search,
      readBody: () => (method === 'GET' ? {} : readJsonBody(incoming, caller, services.quotas)),
    },
  );
  if ('json' in answer) sendJson(outgoing, 200, answer.json);
  else sendFeed(c, answer.feed, services);
  return RESPONSE_ALREADY_SENT;
}

export function handlersFor(listener: Listener, options: RoutesOptions): Handlers {
  const app = new Hono<Env>();
  app.use((c, next) => {
    c.set('caller', admitCaller(options.services, c.env.incoming, listener));
    return next();
  });
  for (const name of operationNames) {
    const { method, path } = routeOf(name);
    app.on(method, path, (c) => handle(c, name, options));
  }
  addToolPages(app, listener, options.services, options.pages);
  app.all('/api/x/*', (c) => handleExtension(c, options.services));
  app.get(
    '*',
    async (c) => (await pageAt(options.pages, c.req.path, c.req.header('accept-encoding'))) ?? c.notFound(),
  );
  app.notFound((c) => c.json({ error: `There is no route ${c.req.method} ${c.req.path}.` }, 404));
  app.onError((error, c) => {
    if (error instanceof RequestError && error.status === 429)
      c.header('Retry-After', String(error instanceof TooOften ? error.retryAfterSeconds : RETRY_SECONDS));
    if (error instanceof RequestError) return c.json({ error: error.message }, error.status);
    console.error(error);
    return c.json({ error: `Tandem failed unexpectedly: ${messageOf(error)}` }, 500);
  });

  const route = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const foreign = ({ headers }: IncomingMessage): string | undefined =>
    listener === 'local'
      ? foreignRequest(headers, 'http', LOOPBACK_NAMES)
      : foreignRequest(headers, 'https', options.remoteNames());
  async function upgrade(...offer: Upgrade): Promise<void> {
    const [request] = offer;
    const error = foreign(request);
    if (error) throw new RequestError(403, error);
    const caller = admitCaller(options.services, request, listener);
    if (request.url?.startsWith(CHANNEL_SOCKETS))
      await serveChannel(options.services, options.dispatcher, caller, offer);
    else serveTool(options.services, caller, offer);
  }
  return {
    request(request, response) {
      const error = foreign(request);
      if (error) sendJson(response, 403, { error });
      else void route(request, response);
    },
    upgrade(request, socket, head) {
      socket.on('error', () => socket.destroy());
      upgrade(request, socket, head).catch((error: unknown) =>
        refuseUpgrade(socket, error instanceof RequestError ? error.status : 500, messageOf(error)),
      );
    },
  };
}
