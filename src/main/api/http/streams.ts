// What every long-lived stream needs, whether it is a response of events or a WebSocket.
import type { Writable } from 'node:stream';
import type { Caller } from '../../access/credentials';
import type { Quotas } from '../../access/quotas';
import type { MessageSink, MessageStream } from '../channel/stream';
import type { MessageOffer, Permitted } from '../operations/handler';

/** A reader that has taken nothing for this long has most likely gone. If not, it comes back and resumes. */
export const STALL_MS = 90_000;
const STALL_CHECK_MS = 15_000;

/** Throws if a device has no room for another stream. One that it is given ends when it stops reading. */
export function admitStream(connection: Writable, caller: Caller, quotas: Quotas): void {
  if (caller.kind !== 'device' || connection.destroyed) return;
  const release = quotas.admitStream(caller.id, () => connection.destroy());
  let stalledMs = 0;
  const timer = setInterval(() => {
    if (connection.writableNeedDrain && (stalledMs += STALL_CHECK_MS) >= STALL_MS) connection.destroy();
  }, STALL_CHECK_MS);
  connection.on('drain', () => (stalledMs = 0));
  connection.once('close', () => {
    clearInterval(timer);
    release();
  });
}

/** The connection's own backpressure says when the reader is ready. */
export function runMessages(
  offer: Permitted<MessageOffer>,
  { connection, send, end }: { connection: Writable } & Omit<MessageSink, 'ready'>,
): MessageStream {
  let open = true;
  const close = (): void => {
    if (!open) return;
    open = false;
    stopWatching();
    end();
    // Later, since a stream may end itself while it is being made.
    queueMicrotask(() => stream.close());
  };
  const stopWatching = offer.permit.whenLost(close);
  const stream = offer({
    get ready() {
      return open && !connection.writableNeedDrain;
    },
    send: (message) => open && send(message),
    end: close,
  });
  connection.on('drain', () => open && stream.pump());
  connection.on('close', close);
  return stream;
}
