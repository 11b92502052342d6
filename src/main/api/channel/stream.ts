// A stream of JSON messages to one reader, whatever carries it.

export interface MessageSink {
  /** False while the reader has enough to do. The stream's `pump` is called when that changes. */
  readonly ready: boolean;
  send(message: { type: string }): void;
  end(): void;
}

export interface MessageStream {
  pump(): void;
  /** The reader has gone, or may no longer read. */
  close(): void;
}
