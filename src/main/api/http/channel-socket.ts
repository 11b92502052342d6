// A page's stream over a WebSocket. The upgrade is the operation `channel.open`, whose permit lasts as long as the
// socket. Each frame from the page is a post, and counts against its device's rate as a request does.
import { type WebSocket, WebSocketServer } from 'ws';
import { PostFields } from '@shared/api/channel';
import { RequestError } from '@shared/errors';
import { FRAME_BYTES, POST_CHARS, SOCKET_PROTOCOL } from '@shared/link';
import type { Caller } from '../../access/credentials';
import { type MessageStream, splitOutput } from '../channel/stream';
import type { Dispatcher } from '../operations/dispatcher';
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
function takePosts(socket: WebSocket, stream: MessageStream, admit: () => void): void {
  const waiting: Buffer[] = [];
  function takeWaiting(): void {
    while (waiting.length > 0 && socket.readyState === socket.OPEN) {
      try {
        admit();
      } catch {
        socket.pause();
        return void setTimeout(takeWaiting, BUSY_MS);
      }
      try {
        stream.receive(PostFields.parse(JSON.parse(String(waiting.shift()))));
      } catch (error) {
        // A 400 is for a message that could not be used. The page learns of any other refusal when it reconnects.
        if (!(error instanceof RequestError && error.status === 400)) socket.terminate();
      }
    }
    if (socket.isPaused) socket.resume();
  }
  socket.on('message', (frame: Buffer) => waiting.push(frame) === 1 && takeWaiting());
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
  const call = { caller, address, signal: new AbortController().signal };
  const offer = await dispatcher.dispatch('channel.open', call, () => ({
    page,
    kind: searchParams.get('kind'),
    machine: searchParams.get('machine') ?? undefined,
  }));
  admitStream(connection, caller, quotas);
  server.handleUpgrade(request, connection, head, (socket) => {
    socket.on('error', () => socket.terminate());
    const stream = runMessages(offer, {
      connection,
      send: (message) => send(socket, message),
      end: () => socket.close(),
    });
    takePosts(socket, stream, () => quotas.admitRequest(caller, address));
  });
}
