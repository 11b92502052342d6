import type { OperationName } from '@shared/api';
import type { channelOperations } from '@shared/api/channel';
import { RequestError } from '@shared/errors';
import type { Caller } from '../../access/credentials';
import { BrowserPage, type ChannelServices } from '../channel/browser-page';
import type { Uses } from '../services';
import { answer, isCall } from './answer';
import type { Call, Handlers } from './handler';

/** Pages without a stream that may yet come back. Nearly all were closed or reloaded, and the oldest are forgotten. */
const ABSENT_PAGES = 64;

type Dispatch = (name: OperationName, call: Call, input: Record<string, unknown>) => Promise<unknown>;

/** One device cannot reach another's page, whatever it knows. */
const keyOf = (caller: Caller, page: string): string =>
  `${caller.kind === 'device' ? caller.id : caller.kind} ${page}`;

export function channelHandlers(
  services: ChannelServices & Uses<'version'>,
  dispatch: Dispatch,
): Handlers<keyof typeof channelOperations> {
  const pages = new Map<string, BrowserPage>();

  function create({ caller, address }: Call): BrowserPage {
    const absent = [...pages].filter(([, page]) => !page.connected);
    for (const [key] of absent.slice(0, -ABSENT_PAGES)) pages.delete(key);
    return new BrowserPage({
      services: services,
      version: services.version,
      caller,
      call: (name, input) =>
        answer(() => {
          if (!isCall(name)) throw new RequestError(404, `There is no operation ${name}.`);
          // A call outlasts the stream that brought it.
          return dispatch(name, { caller, address, signal: new AbortController().signal }, input);
        }),
    });
  }

  return {
    'channel.open':
      ({ page: id }, call) =>
      (sink) => {
        const key = keyOf(call.caller, id);
        const page = pages.get(key) ?? create(call);
        pages.delete(key);
        pages.set(key, page);
        return page.open(sink);
      },

    'channel.post'({ page: id, stream, from, pieces }, { caller }) {
      const page = pages.get(keyOf(caller, id));
      if (!page) throw new RequestError(404, `There is no page ${id}. Open its stream first.`);
      page.receive(stream, from, pieces);
      return {};
    },
  };
}
