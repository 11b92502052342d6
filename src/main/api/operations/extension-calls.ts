// Calls between an extension's server half and the rest: a request to one of its routes, and its own `call`.
import { type CallName, operationNames, operations } from '@shared/api';
import type { Declaration } from '@shared/api/declare';
import { messageOf, RequestError } from '@shared/errors';
import { PaneId } from '@shared/ids';
import { whileAllowed } from '../../access/while-allowed';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { RouteAnswer } from '../extensions/routes';
import { publicPane } from '../extensions/server-api';
import type { Uses } from '../services';
import type { Call } from './handler';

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
  { access, changed, extensions, panes }: Uses<'access' | 'changed' | 'extensions' | 'panes'>,
  { caller, signal }: Pick<Call, 'caller' | 'signal'>,
  request: ExtensionRequest,
): Promise<RouteAnswer> {
  const { name, method, target } = request;
  const [, path = '', query] = /^([^?]*)(.*)$/s.exec(target) ?? [];
  const running = extensions.find(name)?.running;
  const route = running?.activation.routes.match(method, path);
  // Whatever an extension says, a device that only watches only reads.
  const also = route?.also.map((audience) => (audience === 'view' && method !== 'GET' ? 'type' : audience));
  const reached = new Set<Pane>();
  const refusal = (): RequestError | undefined => {
    const hidden = [...reached].find((pane) => !access.sees(caller, pane));
    return (
      access.refusal(caller, also) ?? (hidden && new RequestError(404, `There is no pane ${hidden.id}.`))
    );
  };
  const authorise = (): void => {
    const error = refusal();
    if (error) throw error;
  };
  authorise();
  if (!running) throw new RequestError(404, `No extension "${name}" is on.`);
  if (!route) throw new RequestError(404, `The extension "${name}" has no route ${method} ${path}.`);
  const body = await request.readBody();
  const fields = Object.fromEntries(new URLSearchParams(query));
  // A handler may forget to ask `pane`, so any pane that the request names counts as reached.
  for (const pane of panesNamed(panes, [route.params(), fields, body])) reached.add(pane);
  // A slow body may have outlasted the caller's rights.
  authorise();
  const answer = await whileAllowed(changed, signal, refusal, (stop) =>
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
        const pane = access.pane(caller, id);
        reached.add(pane);
        return publicPane(pane);
      },
      signal: stop,
    }),
  );
  if ('json' in answer) return answer;
  const { feed } = answer;
  const home = feed.pane && panes.find(feed.pane);
  if (home) reached.add(home);
  authorise();
  return { feed: { ...feed, visible: () => !refusal() && feed.visible() } };
}

function isCall(name: string): name is CallName {
  const known = operationNames.find((candidate) => candidate === name);
  const declaration: Declaration | undefined = known && operations[known];
  return declaration !== undefined && typeof declaration.output !== 'string' && !declaration.body;
}

/** Both ways through JSON, as over HTTP, so that an extension never holds one of the services' own objects. */
export async function callAsOwner(
  dispatcher: { dispatch(name: CallName, call: Call, readFields: () => Fields): Promise<unknown> },
  name: string,
  fields: object,
  signal: AbortSignal,
): Promise<unknown> {
  if (!isCall(name))
    throw new RequestError(404, `There is no operation "${name}" that takes and gives JSON.`);
  const input = JSON.parse(JSON.stringify(fields)) as Fields;
  try {
    const result = await dispatcher.dispatch(
      name,
      { caller: { kind: 'owner' }, address: '', signal },
      () => input,
    );
    return JSON.parse(JSON.stringify(result));
  } catch (error) {
    if (error instanceof RequestError) throw error;
    console.error(error);
    throw new RequestError(500, `Tandem failed unexpectedly: ${messageOf(error)}`);
  }
}
