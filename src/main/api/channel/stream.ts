// A stream of messages to one reader, whatever carries it.
import type { FeedEvent } from '@shared/feed';
import type { Post } from '@shared/link';

export interface MessageSink {
  /** False while the reader has enough to do. The stream's `pump` is called when that changes. */
  readonly ready: boolean;
  send: (message: { type: string }) => void;
  end: () => void;
}

export interface MessageStream {
  pump(): void;
  /** For a carrier that also brings the page's posts. It throws what `channel.post` would. */
  receive(post: Post): void;
  /** The reader has gone, or may no longer read. */
  close(): void;
}

/** A message without its terminal output, and that output, for carriers whose messages are JSON. */
export function splitOutput(message: { type: string; event?: FeedEvent }): [{ type: string }, Buffer?] {
  if (!message.event || !('data' in message.event)) return [message];
  const { data, ...event } = message.event;
  const fields = { ...message, event };
  return [fields, Buffer.from(data.buffer, data.byteOffset, data.length)];
}
