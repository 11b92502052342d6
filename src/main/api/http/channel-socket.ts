// A page's stream over a WebSocket. The upgrade is the operation `channel.open` and each frame from the page is a
// `channel.post`, so they meet the same checks and quotas as those routes do.
import { on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import { FRAME_BYTES, POST_CHARS, SOCKET_PROTOCOL } from '@shared/link';
import type { Caller } from '../../access/credentials';
import type { Quotas } from '../../access/quotas';
import { splitOutput } from '../channel/stream';
import { answer } from '../operations/answer';
import type { Dispatcher } from '../operations/dispatcher';
import type { Call } from '../operations/handler';
import type { Uses } from '../services';
import type { Upgrade } from './server';
import { admitStream, runMessages } from './streams';

export const CHANNEL_SOCKETS = '/ws/channel/';
/** How long a post waits before it asks again, when its device is over its rate. */
const BUSY_MS = 50;

const server = new WebSocketServer({
  noServer: true,
  clientTracking: false,
  // A character takes at most three bytes, and the rest is room for the post's own fields.
  maxPayload: 4 * POST_CHARS,
  handleProtocols: () => SOCKET_PROTOCOL,
});

function send(socket: WebSocket, message: { type: string }): void {
  const [fields, output = Buffer.alloc(0)] = splitOutput(message);
  const bytes = Buffer.concat([Buffer.from(`${JSON.stringify(fields)}\n`), output]);
  for (let start = 0; start <= bytes.length; start += FRAME_BYTES)
    socket.send(bytes.subarray(start, start + FRAME_BYTES));
}

/** A device that is over its rate is made to wait. Refusing its post would lose the order of those behind it. */
async function withinRate(quotas: Quotas, caller: Caller, address: string): Promise<void> {
  for (;;) {
    try {
      return quotas.admitRequest(caller, address);
    } catch {
      await sleep(BUSY_MS);
    }
  }
}

/** Throws, before the upgrade, if the caller may not open this stream. */
export async function serveChannel(
  { quotas }: Uses<'quotas'>,
  dispatcher: Dispatcher,
  caller: Caller,
  [request, connection, head]: Upgrade,
): Promise<void> {
  const { pathname, searchParams } = new URL(request.url ?? '', 'ws://tandem');
  const page = pathname.slice(CHANNEL_SOCKETS.length);
  const address = request.socket.remoteAddress ?? '';
  const call = (): Call => ({ caller, address, signal: new AbortController().signal });
  const offer = await dispatcher.dispatch('channel.open', call(), () => ({
    page,
    kind: searchParams.get('kind'),
  }));
  admitStream(connection, caller, quotas);

  async function takePosts(socket: WebSocket): Promise<void> {
    // The socket is paused while a frame waits, so a page cannot pile them up.
    for await (const [frame] of on(socket, 'message', { close: ['close'], highWaterMark: 1 })) {
      await withinRate(quotas, caller, address);
      const post: unknown = JSON.parse(String(frame));
      const outcome = await answer(() =>
        dispatcher.dispatch('channel.post', call(), () => ({ ...Object(post), page })),
      );
      // A 400 is for a message that could not be used. The page learns of any other refusal when it reconnects.
      if ('error' in outcome && outcome.status !== 400) return socket.terminate();
    }
  }

  server.handleUpgrade(request, connection, head, (socket) => {
    socket.on('error', () => socket.terminate());
    takePosts(socket).catch(() => socket.terminate());
    runMessages(offer, { connection, send: (message) => send(socket, message), end: () => socket.close() });
  });
}
