// Carries a stream over plain HTTP, where a proxy passes no WebSocket: one response of server-sent events down, and
// one post at a time up, however many panes there are. EventSource is of no use, since it cannot send a token.
import { delay } from 'es-toolkit';
import { createParser } from 'eventsource-parser';
import type { PageKind } from '@shared/channel';
import { channelQuery } from '@shared/client/socket-carrier';
import type { Stream } from '@shared/client/stream';
import { isRefusal } from '@shared/errors';
import type { MachineId } from '@shared/ids';
import type { Post, StreamMessage } from '@shared/link';
import { request } from './session';

/** A post that has no answer after this long went into a dead connection. */
const ANSWER_MS = 15_000;
/** Under a frame, so no key is seen to wait, and a flood's acknowledgements stay within a device's request rate. */
const POST_INTERVAL_MS = 12;
/** How long to hold off after being told of too many requests. */
const BUSY_MS = 250;

function bytesOf(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

function decode(type: string | undefined, json: string): StreamMessage {
  const { data64, ...fields } = JSON.parse(json) as { data64?: string; event?: object };
  const output = data64 !== undefined && { event: { ...fields.event, data: bytesOf(data64) } };
  return { type, ...fields, ...output } as StreamMessage;
}

async function read(stream: Stream, path: string): Promise<void> {
  const response = await request(path, { signal: stream.signal });
  const parser = createParser({ onEvent: ({ event, data }) => stream.receive(decode(event, data)) });
  await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({
      write(chunk) {
        stream.heard();
        parser.feed(chunk);
      },
    }),
  );
}

async function deliver(stream: Stream, path: string, post: Post): Promise<void> {
  const deadline = setTimeout(() => stream.end(), ANSWER_MS);
  try {
    await request(path, { method: 'POST', body: JSON.stringify(post), signal: stream.signal });
  } catch (error) {
    // A 400 is for a message that the services could not use. They have counted it, and taken the others.
    if (isRefusal(error, 429)) await delay(BUSY_MS).then(() => deliver(stream, path, post));
    else if (!isRefusal(error, 400)) stream.end(error);
  } finally {
    clearTimeout(deadline);
  }
}

export function carryByHttp(stream: Stream, kind: PageKind, machine?: MachineId): void {
  const path = `/api/v1/channel/${stream.page}`;
  let posting = false;
  const postAll = async (): Promise<void> => {
    posting = true;
    for (let post = stream.take(); post; post = stream.take())
      await Promise.all([deliver(stream, path, post), delay(POST_INTERVAL_MS)]);
    posting = false;
  };
  stream.due.on(() => posting || void postAll());
  // So that a request which is never answered counts as silence.
  stream.heard();
  read(stream, `${path}?${channelQuery({ kind, machine })}`).then(
    () => stream.end(),
    (error: unknown) => stream.end(error),
  );
}
