// What an operation's handler is given, and what it must give back. Both come from its declaration.
import type { CallName, OperationName, operations, Output, ParsedInput } from '@shared/api';
import type { PaneId } from '@shared/ids';
import type { Caller } from '../../access/credentials';
import type { Permit } from '../../access/permit';
import type { StoredFile } from '../../agents/attachments/attachments';
import type { SentFile } from '../../machines/tandems/endpoint';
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
}

/** A stream of messages that the caller may open. */
export type MessageOffer = (sink: MessageSink) => MessageStream;

/** A handler gives nothing if its operation's answer is empty. */
export type Result<N extends OperationName> = N extends CallName
  ? Output<N> extends Record<string, never>
    ? void
    : Output<N>
  : (typeof operations)[N]['output'] extends 'file'
    ? StoredFile | SentFile
    : (typeof operations)[N]['output'] extends 'feed'
      ? FeedOffer
      : MessageOffer;

/** Whoever carries a stream or a file ends it when its permit is lost. */
export type Permitted<Offer> = Offer & { permit: Permit };

export type Dispatched<N extends OperationName> = N extends CallName ? Output<N> : Permitted<Result<N>>;

export type Handlers<Names extends OperationName = OperationName> = {
  [N in Names]: (input: ParsedInput<N>, call: Call) => Result<N> | Promise<Result<N>>;
};
