// What an operation's handler is given, and what it must give back. Both come from its declaration.
import type { CallName, OperationName, operations, Output, ParsedInput } from '@shared/api';
import type { PaneId } from '@shared/ids';
import type { Caller } from '../../access/credentials';
import type { StoredFile } from '../../agents/attachments/attachments';
import type { FeedOptions, FeedSink, OpenFeed } from '../../terminal/output/feed';
import type { MessageSink, MessageStream } from '../channel/stream';

export interface Call {
  caller: Caller;
  /** Where it came from, for limits on guessing. */
  address: string;
  /** Fires when the caller has gone. */
  signal: AbortSignal;
  /** For an operation whose body is bytes. Each chunk is good only until the next is asked for. */
  body?: { chunks: AsyncIterable<Uint8Array>; length: number | undefined };
}

/** A feed that the caller may open. */
export interface FeedOffer {
  shell: { output: { openFeed(sink: FeedSink, options: FeedOptions): OpenFeed } };
  options: FeedOptions;
  /** The pane that its reader is watching. */
  pane?: PaneId | undefined;
  /** Asked again whenever anything changes; the feed ends as soon as it is false. */
  visible(): boolean;
}

/** A file that the caller may fetch. It is cut short as soon as `visible` is false. */
export type FileOffer = StoredFile & { visible?(): boolean };

/** A stream of messages that the caller may open. It ends as soon as the caller may no longer call its operation. */
export type MessageOffer = (sink: MessageSink) => MessageStream;

export type Result<N extends OperationName> = N extends CallName
  ? Output<N>
  : (typeof operations)[N]['output'] extends 'file'
    ? FileOffer
    : (typeof operations)[N]['output'] extends 'feed'
      ? FeedOffer
      : MessageOffer;

export type Handlers<Names extends OperationName = OperationName> = {
  [N in Names]: (input: ParsedInput<N>, call: Call) => Result<N> | Promise<Result<N>>;
};
