// Feeds and streams of messages as server-sent events. The socket's own backpressure says when the reader is ready.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { FeedEvent } from '@shared/feed';
import type { Unsubscribe } from '@shared/signal';
import { splitOutput } from '../channel/stream';
import type { FeedOffer, MessageOffer, Permitted } from '../operations/handler';
import { runMessages } from './streams';

/** Keeps proxies from closing a quiet stream, and lets a reader tell quiet from dead. */
const KEEP_ALIVE_MS = 15_000;
/** How long a stalled reader may hold the last bytes of a feed that has ended. */
const LINGER_MS = 30_000;

/** Feeds in a broadcast are given the very same bytes, for the same place in the log. */
const encoded = { snapshot: new WeakMap<Uint8Array, Buffer>(), append: new WeakMap<Uint8Array, Buffer>() };

function encode(event: FeedEvent): string | Buffer {
  if (event.type !== 'snapshot' && event.type !== 'append') {
    const { type, ...fields } = event;
    return `event: ${type}\ndata: ${JSON.stringify(fields)}\n\n`;
  }
  const { type, data, ...fields } = event;
  const known = encoded[type].get(data);
  if (known) return known;
  const id = event.type === 'snapshot' ? event.next_offset : event.offset + data.length;
  const data64 = Buffer.from(data.buffer, data.byteOffset, data.length).toString('base64');
  // Base64 needs no escaping, and scanning a megabyte of it for some is slow.
  const text = `event: ${type}\nid: ${id}\ndata: ${JSON.stringify(fields).slice(0, -1)},"data64":"${data64}"}\n\n`;
  const bytes = Buffer.from(text, 'latin1');
  encoded[type].set(data, bytes);
  return bytes;
}

/** Starts the stream, and keeps it alive. Gives the function that ends it. */
function begin(response: ServerResponse): () => void {
  response.writeHead(200, {
    'Content-Type': 'text/event-stream',
    'Cache-Control': 'no-store',
    'X-Accel-Buffering': 'no',
  });
  response.flushHeaders();
  const keepAlive = setInterval(() => {
    if (!response.writableNeedDrain) response.write(': keep-alive\n\n');
  }, KEEP_ALIVE_MS);
  return () => {
    clearInterval(keepAlive);
    if (response.destroyed) return;
    const linger = setTimeout(() => response.destroy(), LINGER_MS).unref();
    response.once('close', () => clearTimeout(linger)).end();
  };
}

/** `watch` is called once the feed is open, and what it gives once that has ended. */
export function serveFeed(
  request: IncomingMessage,
  response: ServerResponse,
  offer: Permitted<FeedOffer>,
  watch: () => Unsubscribe,
): void {
  if (response.destroyed) return;
  const end = begin(response);
  let leave: Unsubscribe | undefined;
  const stopWatching = offer.permit.whenLost(() => feed.close('hidden'));
  const lastId = request.headers['last-event-id'];
  const feed = offer.shell.output.openFeed(
    {
      get ready() {
        return !response.writableNeedDrain;
      },
      send: (event) => response.write(encode(event)),
      end() {
        stopWatching();
        end();
        leave?.();
      },
    },
    { ...offer.options, resumeFrom: lastId ? Number(lastId) : undefined },
  );
  leave = watch();
  response.on('drain', () => feed.pump());
  response.on('close', () => feed.close());
}

export function serveMessages(response: ServerResponse, offer: Permitted<MessageOffer>): void {
  if (response.destroyed) return;
  const send = (message: { type: string }): void => {
    const [{ type, ...fields }, output] = splitOutput(message);
    response.write(
      `event: ${type}\ndata: ${JSON.stringify({ ...fields, data64: output?.toString('base64') })}\n\n`,
    );
  };
  runMessages(offer, { connection: response, send, end: begin(response) });
}
