// Calls between an extension's server half and the rest: a request to one of its routes, and its own `call`.
import { type CallName, operations } from '@shared/api';
import { messageOf, RequestError } from '@shared/errors';
import { PaneId } from '@shared/ids';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import { publicPane } from '../extensions/server-api';
import type { Uses } from '../services';
import { isCall } from './answer';
import type { Call, FeedOffer, Permitted } from './handler';

type Fields = Record<string, unknown>;

export interface ExtensionRequest {
  name: string;
  method: string;
  /** Under `/api/x/<name>`, with any query. */
  target: string;
  /** Runs only for a caller that is allowed. */
  readBody(): Fields | Promise<Fields>;
}

/** Those whose id, or whose shared shell's, is the value of one of these fields. */
function panesNamed(panes: Panes, groups: Fields[]): Pane[] {
  const values = new Set(groups.flatMap((fields) => Object.values(fields)));
  return panes.all.filter(
    ({ id, sharedShell }) => values.has(id) || (sharedShell && values.has(sharedShell.id)),
  );
}

/** A route that does not exist is the owner's alone, so nobody else can tell which do. */
export async function requestExtension(
  services: Uses<'access' | 'extensions' | 'jobs' | 'panes' | 'rights' | 'statuses' | 'tracker'>,
  call: Pick<Call, 'caller' | 'signal'>,
  request: ExtensionRequest,
): Promise<{ json: object } | { feed: Permitted<FeedOffer> }> {
  const { access, extensions, panes, rights } = services;
  const { name, method, target } = request;
  const [, path = '', query] = /^([^?]*)(.*)$/s.exec(target) ?? [];
  const running = extensions.find(name)?.running;
  const route = running?.activation.routes.match(method, path);
  // Whatever an extension says, a device that only watches only reads.
  const also = route?.also.map((audience) => (audience === 'view' && method !== 'GET' ? 'type' : audience));
  const permit = rights.permit();
  const caller = { ...call.caller, permit };
  access.require(caller, also);
  if (!running) throw new RequestError(404, `No extension "${name}" is on.`);
  if (!route) throw new RequestError(404, `The extension "${name}" has no route ${method} ${path}.`);
  const body = await request.readBody();
  // Again, since a slow body may have outlasted the caller's rights.
  access.require(caller, also);
  access.requireOwnPane(caller);
  const fields = Object.fromEntries(new URLSearchParams(query));
  // A handler may forget to ask `pane`, so any pane that the request names counts as reached.
  for (const pane of panesNamed(panes, [route.params(), fields, body])) access.requireSight(caller, pane);
  const answer = await permit.hold(call.signal, (signal) =>
    route.run({
      query: fields,
      body,
      caller:
        caller.kind === 'agent'
          ? { kind: 'agent', pane: caller.pane }
          : { kind: access.grantOf(caller) === 'owner' ? 'owner' : 'device' },
      pane(text) {
        const id = PaneId.safeParse(text).data;
        if (!id) throw new RequestError(404, `There is no pane ${text}.`);
        return publicPane(services, access.pane(caller, id));
      },
      signal,
    }),
  );
  if ('json' in answer) return answer;
  const home = answer.feed.pane && panes.find(answer.feed.pane);
  if (home) access.requireSight(caller, home);
  return { feed: { ...answer.feed, permit } };
}

/** Both ways through JSON, as over HTTP, so that an extension never holds one of the services' own objects. */
export async function callAsOwner(
  dispatcher: { dispatch(name: CallName, call: Call, readFields: () => Promise<Fields>): Promise<unknown> },
  name: string,
  fields: object,
  signal = new AbortController().signal,
): Promise<unknown> {
  if (!isCall(name) || 'body' in operations[name])
    throw new RequestError(404, `There is no operation "${name}" that takes and gives JSON.`);
  const input = JSON.parse(JSON.stringify(fields)) as Fields;
  try {
    const result = await dispatcher.dispatch(
      name,
      { caller: { kind: 'owner' }, address: '', signal },
      // An extension may call from a listener, so its handler waits until the change that was announced is complete.
      async () => input,
    );
    return JSON.parse(JSON.stringify(result));
  } catch (error) {
    if (error instanceof RequestError) throw error;
    console.error(error);
    throw new RequestError(500, `Tandem failed unexpectedly: ${messageOf(error)}`);
  }
}
