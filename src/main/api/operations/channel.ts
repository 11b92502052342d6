// The two operations behind every page's link. Every carrier opens its stream here, and plain HTTP also posts here.
import type { OperationName } from '@shared/api';
import type { channelOperations } from '@shared/api/channel';
import { RequestError } from '@shared/errors';
import type { Caller } from '../../access/credentials';
import type { Machine } from '../../machines/tandems/machine';
import { Page, type PageCall, type PageServices } from '../channel/page';
import type { Uses } from '../services';
import { answer, isCall } from './answer';
import type { Call, Handlers } from './handler';
import { callOn } from './machines';

/** A caller's pages that have no stream and may yet come back. Nearly all were closed or reloaded. */
const ABSENT_PAGES = 16;

type Dispatch = (name: OperationName, call: Call, input: Record<string, unknown>) => Promise<unknown>;

/** One device cannot reach another's page, whatever it knows. */
const keyOf = (caller: Caller, page: string): string =>
  `${caller.kind === 'device' ? caller.id : caller.kind} ${page}`;

export function channelHandlers(
  services: PageServices & Uses<'machines' | 'quotas'>,
  dispatch: Dispatch,
): Handlers<keyof typeof channelOperations> {
  const { access, machines, quotas } = services;
  /** In the order in which they last opened a stream. */
  const pages = new Map<string, Page>();

  function create({ caller, address }: Call, machine: Machine | undefined): Page {
    const own = (): [string, Page][] => [...pages].filter(([key]) => key.startsWith(keyOf(caller, '')));
    const absent = own().filter(([, page]) => !page.connected);
    const revoked = [...pages].filter(([, page]) => !access.grantOf(page.caller));
    for (const [key] of [...absent.slice(0, -ABSENT_PAGES), ...revoked]) pages.delete(key);
    const call: PageCall = (name, input) =>
      answer(() => {
        // One post can hold a thousand calls, so each counts as a request.
        quotas.admitRequest(caller, address);
        if (!isCall(name)) throw new RequestError(404, `There is no operation ${name}.`);
        if (machine) {
          access.require(caller);
          return callOn(services, machine, name, Object(input));
        }
        // A call outlasts the stream that brought it.
        return dispatch(name, { caller, address, signal: new AbortController().signal }, Object(input));
      });
    return new Page(services, caller, call, () => own().map(([, page]) => page), machine);
  }

  return {
    'channel.open'({ page: id, kind, machine: named }, call) {
      if (kind === 'workspace' || named) access.require(call.caller);
      const machine = named && machines.get(named);
      const key = keyOf(call.caller, id);
      // A device whose grant has been lowered could otherwise take up a page that it had before.
      if (pages.has(key) && pages.get(key)?.machine !== machine)
        throw new RequestError(409, `The page ${id} shows another machine.`);
      return (sink) => {
        const page = pages.get(key) ?? create(call, machine);
        pages.delete(key);
        pages.set(key, page);
        return page.open(sink, kind);
      };
    },

    'channel.post'({ page: id, ...post }, { caller }) {
      const page = pages.get(keyOf(caller, id));
      if (!page) throw new RequestError(404, `There is no page ${id}. Open its stream first.`);
      page.receive(post);
    },
  };
}
