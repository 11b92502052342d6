// One attempt at a stream between a page and the services: what the link hands to a carrier.
import type { Post, StreamMessage } from '../link';
import type { Signal } from '../signal';

export interface Stream {
  /** The page's id, which is the same for all of its streams. */
  readonly page: string;
  /** Fires when the stream has ended, for whatever reason. The carrier then lets go of its connections. */
  readonly signal: AbortSignal;
  /** Fires when `take` has something to give. */
  readonly due: Signal;
  /** The next post, if there is one. Posts must reach the services in this order. */
  take(): Post | undefined;
  receive(message: StreamMessage): void;
  /** The network has shown life. From the first call on, a long silence ends the stream. */
  heard(): void;
  end(failure?: unknown): void;
}

/** One way to carry a stream: IPC, a WebSocket, or events and posts. It neither numbers nor reconnects. */
export type Carrier = (stream: Stream) => void;
