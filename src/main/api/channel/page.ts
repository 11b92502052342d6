// The services' end of one page's link. It outlasts the page's streams, so that after a break it can say how much it
// has received, and give the answers that did not arrive.
import { randomUUID } from 'node:crypto';
import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { type DownMessage, type PageKind, UpMessage } from '@shared/channel';
import { messageOf, RequestError, TooOften } from '@shared/errors';
import { BODY_BYTES } from '@shared/limits';
import {
  type CallAnswer,
  CHECK_IN_MS,
  type Piece,
  type Post,
  PULSE_MS,
  UP_MESSAGE_CHARS,
} from '@shared/link';
import type { Caller } from '../../access/credentials';
import { DEVICE_ARRIVING_BYTES } from '../../access/quotas';
import type { Machine } from '../../machines/tandems/machine';
import type { Uses } from '../services';
import { Channel, type ChannelServices } from './channel';
import { PacedSender } from './paced-sender';
import { Relay } from './relay';
import type { MessageSink, MessageStream } from './stream';

/** `calls` are running, or have answers that the page has not confirmed. A workspace may close every pane at once. */
const LIMITS: Record<PageKind, { calls: number; messageChars: number }> = {
  workspace: { calls: 1000, messageChars: UP_MESSAGE_CHARS },
  phone: { calls: 100, messageChars: BODY_BYTES },
};
/** An answer that is larger than this is a read's, so dropping it loses nothing. */
const READ_CHARS = 4096;
/** A post is confirmed only after this long, so that the confirmation never holds up a key's echo. */
const CONFIRM_MS = 25;
/** A device's page that has missed two check-ins has most likely left the network. */
const SILENCE_MS = 2.5 * CHECK_IN_MS;

const Message = z.discriminatedUnion('type', [
  UpMessage,
  z.object({ type: z.literal('call'), id: z.int(), operation: z.string(), input: z.unknown().optional() }),
  z.object({ type: z.literal('answered'), id: z.int() }),
]);

export type PageServices = ChannelServices & Uses<'settings' | 'system' | 'version'>;
export type PageCall = (operation: string, input: unknown) => Promise<CallAnswer>;

interface Stream {
  id: string;
  kind: PageKind;
  sender: PacedSender;
  channel: Pick<Channel, 'receive' | 'dispose'> & Partial<Pick<Channel, 'flush' | 'pump'>>;
  /** The start of a message that was cut up. It goes with the stream, and the page then sends all of it again. */
  partial: { text: string; pieces: number };
  posted(): void;
  close(): void;
}

export class Page {
  readonly #record = randomUUID();
  /** Nothing yet for a call that is still running. `chars` is an answer's size, or 0 where that is not limited. */
  readonly #answers = new Map<number, { answer: CallAnswer; chars: number } | undefined>();
  #stream: Stream | undefined;
  /** The pieces of whole messages. */
  #received = 0;

  constructor(
    private readonly services: PageServices,
    readonly caller: Caller,
    private readonly call: PageCall,
    private readonly pagesOfCaller: () => Page[],
    /** The other machine that it shows. */
    readonly machine?: Machine,
  ) {}

  get connected(): boolean {
    return this.#stream !== undefined;
  }

  /** Ends the page's last stream, whose connection may have died unnoticed. The new one starts with no views. */
  open(sink: MessageSink, kind: PageKind): MessageStream {
    const { access, rights, version } = this.services;
    this.#stream?.close();
    const id = randomUUID();
    const sender = new PacedSender(sink);
    sender.send({ type: 'open', stream: id, record: this.#record, received: this.#received, version });
    const send = (message: DownMessage<unknown>): void => sender.send(message);
    const channel: Stream['channel'] = this.machine
      ? new Relay(this.services, this.machine, send)
      : new Channel(this.services, send, this.caller, { kind, hasRoom: () => sink.ready });

    const pulse = (): void => sender.send({ type: 'pulse', received: this.#received });
    const pulses = setInterval(pulse, PULSE_MS).unref();
    let confirming: NodeJS.Timeout | undefined;
    const close = (): void => {
      if (this.#stream?.id !== id) return;
      this.#stream = undefined;
      for (const timer of [pulses, confirming, silence]) clearTimeout(timer);
      stopWatching();
      channel.dispose();
      sink.end();
    };
    const silence = this.caller.kind === 'device' ? setTimeout(close, SILENCE_MS).unref() : undefined;
    const posted = (): void => {
      silence?.refresh();
      confirming ??= setTimeout(() => {
        confirming = undefined;
        pulse();
      }, CONFIRM_MS);
    };
    const grant = access.grantOf(this.caller);
    const stopWatching = rights.changed.on(() => access.grantOf(this.caller) === grant || close());

    this.#stream = { id, kind, sender, channel, partial: { text: '', pieces: 0 }, posted, close };
    for (const [call, held] of this.#answers)
      if (held) sender.send({ type: 'answer', id: call, answer: held.answer });
    return {
      pump() {
        sender.pump();
        channel.pump?.();
      },
      receive: (post) => this.receive(post),
      close,
    };
  }

  /**
   * Pieces that it has had are skipped, so a post may be sent any number of times. A message that fails is counted
   * like any other and does not stop those after it; the first failure is thrown at the end.
   */
  receive({ stream: id, from, pieces }: Post): void {
    const stream = this.#stream;
    if (stream?.id !== id) throw new RequestError(409, 'That stream has ended. Open another.');
    const next = this.#received + stream.partial.pieces;
    if (from > next) throw new RequestError(409, `Piece ${next} must come first.`);
    const failures: unknown[] = [];
    for (const piece of pieces.slice(next - from)) {
      if (this.#stream !== stream) break;
      try {
        this.#take(stream, piece);
      } catch (error) {
        failures.push(error);
        // On its next stream the page says again what it watches and follows.
        if (error instanceof TooOften) stream.close();
      }
    }
    if (this.#stream === stream) stream.posted();
    if (failures.length > 0) throw failures[0];
  }

  #take(stream: Stream, { text, part }: Piece): void {
    const json = stream.partial.text + text;
    const pieces = stream.partial.pieces + 1;
    const tooLarge =
      json.length > LIMITS[stream.kind].messageChars ||
      (part === 'more' && this.#deviceHoldsOver(DEVICE_ARRIVING_BYTES));
    if (part === 'more' && !tooLarge) return void (stream.partial = { text: json, pieces });
    stream.partial = { text: '', pieces: 0 };
    this.#received += pieces;
    if (tooLarge) throw new RequestError(413, 'That message is too large.');
    const message = parse(json);
    if (message.type === 'call') void this.#answer(message, LIMITS[stream.kind].calls);
    else if (message.type === 'answered') this.#answers.delete(message.id);
    else stream.channel.receive(message);
  }

  async #answer(
    { id, operation, input }: { id: number; operation: string; input?: unknown },
    limit: number,
  ): Promise<void> {
    let answer: CallAnswer = { status: 429, error: `${limit} calls are waiting already.` };
    if (this.#answers.has(id)) answer = { status: 409, error: `Call ${id} has been made already.` };
    else if (this.#answers.size < limit) {
      this.#answers.set(id, undefined);
      answer = await this.call(operation, input);
      const chars = this.services.access.grantOf(this.caller) === 'owner' ? 0 : JSON.stringify(answer).length;
      const dropped = chars > READ_CHARS && this.#deviceHoldsOver(BODY_BYTES);
      if (dropped) answer = { status: 429, error: 'Too many answers are waiting for this device already.' };
      this.#answers.set(id, { answer, chars: dropped ? 0 : chars });
    }
    this.#stream?.channel.flush?.();
    this.#stream?.sender.send({ type: 'answer', id, answer });
  }

  /** The characters of its unconfirmed answers and its unfinished message. */
  get held(): number {
    return (
      sumBy([...this.#answers.values()], (kept) => kept?.chars ?? 0) +
      (this.#stream?.partial.text.length ?? 0)
    );
  }

  /** A device could leave answers unconfirmed, and messages unfinished, on every page that it may open. */
  #deviceHoldsOver(chars: number): boolean {
    const limited = this.services.access.grantOf(this.caller) !== 'owner';
    return limited && sumBy(this.pagesOfCaller(), (page) => page.held) > chars;
  }
}

function parse(json: string): z.infer<typeof Message> {
  try {
    return Message.parse(JSON.parse(json));
  } catch (error) {
    throw new RequestError(400, `That is not a page's message (${messageOf(error)}).`);
  }
}
