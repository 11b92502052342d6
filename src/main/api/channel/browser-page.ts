// The services' end of one workspace page in a browser. It outlasts the page's streams, so that after a break it can
// say how much it has received, and give the answers that did not arrive.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Piece, type StreamMessage, UP_MESSAGE_CHARS } from '@shared/api/channel';
import type { CallAnswer } from '@shared/bridge';
import { type DownMessage, UpMessage } from '@shared/channel';
import { messageOf, RequestError } from '@shared/errors';
import type { Caller } from '../../access/credentials';
import { Channel } from './channel';
import { PacedSender } from './paced-sender';
import type { MessageSink, MessageStream } from './stream';

/** Calls that are running, or whose answers the page has not confirmed: enough to close every pane at once. */
const OPEN_CALLS = 1000;

const Message = z.union([
  UpMessage,
  z.object({
    type: z.literal('call'),
    id: z.int(),
    operation: z.string(),
    input: z.record(z.string(), z.unknown()),
  }),
  z.object({ type: z.literal('answered'), id: z.int() }),
]);

export type ChannelServices = ConstructorParameters<typeof Channel>[0];

export interface BrowserPageOptions {
  services: ChannelServices;
  version: string;
  caller: Caller;
  call(operation: string, input: Record<string, unknown>): Promise<CallAnswer>;
}

function encoded(message: DownMessage<unknown>): StreamMessage | DownMessage<unknown> {
  if (message.type !== 'feed') return message;
  const { view, event } = message;
  if (!('data' in event)) return { type: 'feed', view, event };
  const { data, ...fields } = event;
  const data64 = Buffer.from(data.buffer, data.byteOffset, data.length).toString('base64');
  return { type: 'feed', view, event: { ...fields, data64 } };
}

export class BrowserPage {
  readonly #record = randomUUID();
  readonly #options: BrowserPageOptions;
  /** Nothing yet for a call that is still running. */
  readonly #answers = new Map<number, CallAnswer | undefined>();
  #stream: { id: string; sink: MessageSink; sender: PacedSender; channel: Channel } | undefined;
  #received = 0;
  /** The start of a message that was cut up. */
  #partial = '';

  constructor(options: BrowserPageOptions) {
    this.#options = options;
  }

  get connected(): boolean {
    return this.#stream !== undefined;
  }

  /** Ends the page's last stream, whose connection may have died unnoticed. The new one starts with no views. */
  open(sink: MessageSink): MessageStream {
    const { services, version, caller } = this.#options;
    this.#close();
    const id = randomUUID();
    const sender = new PacedSender(sink);
    sender.send({ type: 'open', stream: id, record: this.#record, received: this.#received, version });
    const channel = new Channel(services, (message) => sender.send(encoded(message)), caller);
    this.#stream = { id, sink, sender, channel };
    for (const [call, answer] of this.#answers) if (answer) sender.send({ type: 'answer', id: call, answer });
    return {
      pump: () => sender.pump(),
      close: () => {
        if (this.#stream?.id === id) this.#close();
      },
    };
  }

  /** Pieces that it has had are skipped, so a post may be sent any number of times. */
  receive(stream: string, from: number, pieces: readonly Piece[]): void {
    const received = this.#received;
    if (this.#stream?.id !== stream) throw new RequestError(409, 'That stream has ended. Open another.');
    if (from > received) throw new RequestError(409, `Piece ${received} must come first.`);
    const { channel } = this.#stream;
    for (const piece of pieces.slice(received - from)) {
      // Counted first, so that one which fails is not tried for ever.
      this.#received++;
      const message = this.#assemble(piece);
      if (message?.type === 'call') void this.#call(message.id, message.operation, message.input);
      else if (message?.type === 'answered') this.#answers.delete(message.id);
      else if (message) channel.receive(message);
    }
  }

  #assemble({ text, part }: Piece): z.infer<typeof Message> | undefined {
    const json = part ? this.#partial + text : text;
    if (part) this.#partial = '';
    if (json.length > UP_MESSAGE_CHARS) throw new RequestError(413, 'That message is too large.');
    if (part === 'more') return void (this.#partial = json);
    try {
      return Message.parse(JSON.parse(json));
    } catch (error) {
      throw new RequestError(400, `That is not a page's message (${messageOf(error)}).`);
    }
  }

  async #call(id: number, operation: string, input: Record<string, unknown>): Promise<void> {
    let answer: CallAnswer = { status: 429, error: `${OPEN_CALLS} calls are waiting already.` };
    if (this.#answers.size < OPEN_CALLS) {
      this.#answers.set(id, undefined);
      answer = await this.#options.call(operation, input);
      this.#answers.set(id, answer);
    }
    this.#stream?.channel.flush();
    this.#stream?.sender.send({ type: 'answer', id, answer });
  }

  #close(): void {
    const stream = this.#stream;
    this.#stream = undefined;
    stream?.channel.dispose();
    stream?.sink.end();
  }
}
