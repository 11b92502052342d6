// Who a request says that it is from.
import type { IncomingMessage } from 'node:http';
import { parse } from 'hono/utils/cookie';
import { KEY_PROTOCOL } from '@shared/link';
import type { Listener } from '../../access/access';
import type { Caller } from '../../access/credentials';
import type { Uses } from '../services';

export type CredentialServices = Uses<'access' | 'quotas' | 'toolInstances'>;

const fromDevices = new WeakSet<IncomingMessage>();

/** Whether `admitCaller` has let this request in as a paired device's. */
export const isFromDevice = (request: IncomingMessage): boolean => fromDevices.has(request);

function credentialOf({ headers }: IncomingMessage): string | undefined {
  const key = headers['x-authkey'];
  if (typeof key === 'string' && key) return key;
  const protocols = headers['sec-websocket-protocol']?.split(/, */);
  const offered = protocols?.find((name) => name.startsWith(KEY_PROTOCOL))?.slice(KEY_PROTOCOL.length);
  return offered ?? /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** The cookie counts only at tool instances' pages and sockets. It also counts the request, or refuses it. */
export function admitCaller(
  { access, quotas, toolInstances }: CredentialServices,
  request: IncomingMessage,
  listener: Listener,
): Caller {
  const { passes } = toolInstances;
  const credential = credentialOf(request);
  const byCookie =
    !credential && /^(\/ws)?\/tool-instances(\/[\w-]+\/terminal)?\/?(\?|$)/.test(request.url ?? '');
  const holder = byCookie
    ? passes.holderOf(parse(request.headers.cookie ?? '')[passes.cookieName])
    : undefined;
  const caller =
    holder && (holder.kind !== 'owner' || listener === 'local')
      ? holder
      : access.identify(credential, listener);
  quotas.admitRequest(caller, `${listener} ${request.socket.remoteAddress}`);
  if (caller.kind === 'device') fromDevices.add(request);
  return caller;
}
