// A page's connection to the services, in the window, a browser, a phone or a terminal. When a stream breaks it opens another,
// which says how much had arrived, so every key and call arrives once and in order.
import { createStore } from 'zustand/vanilla';
import type { CallName, Input, Output } from '../api';
import type { DownMessage, UpMessage } from '../channel';
import { isRefusal, RequestError } from '../errors';
import {
  type CallAnswer,
  CHECK_IN_MS,
  type PageMessage,
  type Post,
  PULSE_MS,
  type StreamMessage,
} from '../link';
import { Signal } from '../signal';
import type { AppState } from '../state';
import { Outbox } from './outbox';
import type { Carrier } from './stream';

/**
 * The pauses before each try in a row. The first is at once, which is also how a revoked page finds out. The last is
 * short, because few phones say when a Wi-Fi network starts to work again.
 */
const RETRY_MS = [0, 250, 1000, 2000, 4000];
/** A stream that lasted this long was sound, so the pauses start over. */
const SOUND_MS = 5000;
/** Two pulses missed, with time for a slow network. */
const SILENCE_MS = 2.5 * PULSE_MS;

const TOO_MUCH: CallAnswer = { status: 413, error: 'That is more than a page can send at once.' };

export const NOT_SENT = 'That was not done, because Tandem cannot be reached.';

/** A call certainly did not reach the services. */
export class NotSent extends Error {
  constructor() {
    super(NOT_SENT);
  }
}

/** The services lost track of a call, which may or may not have been carried out. */
export class Unanswered extends RequestError {
  constructor() {
    super(409, 'Tandem restarted before it answered.');
  }
}

export async function unwrap<T>(pending: Promise<CallAnswer>): Promise<T> {
  const answer = await pending;
  if ('error' in answer) throw new RequestError(answer.status, answer.error);
  return answer.result as T;
}

export type LinkState =
  | { phase: 'connecting' | 'live' }
  /** `cause` is there when Tandem itself gave one. */
  | { phase: 'broken'; cause: string | undefined }
  /** The token is not known, or its grant is too low for this page. Neither mends by itself. */
  | { phase: 'unknown' | 'lowered'; cause: string | undefined };

export interface LinkOptions {
  /** The best first. Each is tried in turn until one opens a stream. */
  carriers: readonly Carrier[];
  focused(): boolean;
  /** While this is true no stream is opened. Call `reconnect` when it changes. */
  asleep?(): boolean;
  /** Keys that had not arrived when a stream broke are dropped, and do not wait for the next. */
  dropsKeys?: boolean;
}

interface WaitingCall {
  resolve(answer: CallAnswer): void;
  reject(error: Error): void;
  until: AbortSignal | undefined;
}

/** `State` is what this kind of page is sent as its state. */
export class Link<State = AppState> {
  readonly state = createStore<LinkState>(() => ({ phase: 'connecting' }));
  readonly messages = new Signal<DownMessage<State>>();
  /** A new stream has opened. Its messages follow. */
  readonly opened = new Signal<{ version: string }>();
  /** The services no longer know this page, as after a restart, or `dropsKeys` has applied. True if keys were dropped. */
  readonly forgotten = new Signal<boolean>();
  /** `crypto.randomUUID` is missing from a page that a proxy serves over plain HTTP. */
  readonly #page = crypto.getRandomValues(new Uint32Array(6)).join('').padEnd(16, '0');
  readonly #outbox = new Outbox();
  readonly #calls = new Map<number, WaitingCall>();
  #lastCall = 0;
  #record: string | undefined;
  /** The place in `carriers` of the last one that reached the services. */
  #lastCarrier = Infinity;
  #current: { end(): void; due: Signal } | undefined;
  /** Set by `reconnect`, to start again from the best carrier and without a pause. */
  #startOver = false;
  #endPause: (() => void) | undefined;
  #stopped = false;

  constructor(private readonly options: LinkOptions) {}

  get holdsKeys(): boolean {
    return this.#outbox.holdsKeys;
  }

  /** Keys wait through a break, as they do in ssh. */
  send(message: UpMessage): void {
    if (!this.#add(message) && message.type === 'input')
      this.messages.emit({ type: 'refused', view: message.view, reason: 'input_full' });
  }

  /**
   * Rejects with the services' `RequestError`, with `NotSent` or with `Unanswered`. A click that took effect minutes
   * later would be a surprise, so during a break a call is refused, unless `until` says how long it may wait. Once that
   * has aborted the call is never sent again; if it is out already, the next stream tells what became of it.
   */
  call<N extends CallName>(operation: N, input: Input<N>, until?: AbortSignal): Promise<Output<N>> {
    return unwrap(
      new Promise((resolve, reject) => {
        if (until ? until.aborted : this.state.getState().phase !== 'live') throw new NotSent();
        const id = ++this.#lastCall;
        if (!this.#add({ type: 'call', id, operation, input })) return resolve(TOO_MUCH);
        this.#calls.set(id, { resolve, reject, until });
        until?.addEventListener('abort', () => this.#withdraw(id));
      }),
    );
  }

  /** Ends the pause between two tries, if the link is in one. */
  retryNow(): void {
    this.#endPause?.();
  }

  /** For a change of network, after which a connection may be dead without showing it. */
  reconnect(): void {
    this.#startOver = true;
    this.#current?.end();
    this.retryNow();
  }

  /** Ends it for good. */
  stop(): void {
    this.#stopped = true;
    this.reconnect();
    for (const call of this.#calls.values()) call.reject(new NotSent());
  }

  /** Resolves when this page is no longer let in, or the link has been stopped. */
  async run(): Promise<void> {
    for (let tries = 0; ; tries++) {
      while (!this.#stopped && this.options.asleep?.()) await this.#pause();
      if (this.#stopped) return;
      if (this.#startOver) tries = 0;
      this.#startOver = false;
      const started = performance.now();
      const failure = await this.#connect();
      const cause = failure instanceof RequestError ? failure.message : undefined;
      if (isRefusal(failure, 401)) return this.state.setState({ phase: 'unknown', cause }, true);
      if (isRefusal(failure, 403)) return this.state.setState({ phase: 'lowered', cause }, true);
      const sound = this.state.getState().phase === 'live' && performance.now() - started > SOUND_MS;
      if (sound || this.#startOver) tries = 0;
      this.state.setState({ phase: 'broken', cause }, true);
      await this.#pause(RETRY_MS[tries] ?? RETRY_MS.at(-1));
    }
  }

  #pause(ms?: number): Promise<void> {
    return new Promise((resolve) => {
      this.#endPause = resolve;
      if (ms !== undefined) setTimeout(resolve, ms);
    });
  }

  /** Settles once a stream has ended or none could be opened, with the last carrier's failure if it gave one. */
  async #connect(): Promise<unknown> {
    let failure: unknown;
    for (const [place, carrier] of this.options.carriers.entries()) {
      failure = await this.#carry(carrier, place).catch((error: unknown) => error);
      if (this.state.getState().phase === 'live' || this.#startOver) break;
    }
    return failure;
  }

  #carry(carrier: Carrier, place: number): Promise<unknown> {
    return new Promise((resolve) => {
      const ended = new AbortController();
      const due = new Signal();
      let stream: string | undefined;
      let silence: ReturnType<typeof setTimeout> | undefined;
      let postedAt = performance.now();
      let heardAt = 0;
      const checkInDue = (): boolean => performance.now() - postedAt >= CHECK_IN_MS;
      const end = (failure?: unknown): void => {
        clearTimeout(silence);
        resolve(failure);
        ended.abort();
      };
      // One timer for many messages, since setting one for each would delay every echo.
      const awaitSilence = (): void => {
        const left = heardAt + SILENCE_MS - performance.now();
        if (left > 0) silence = setTimeout(awaitSilence, left);
        else end();
      };
      this.#current = { end, due };
      carrier({
        page: this.#page,
        signal: ended.signal,
        due,
        end,
        take: (): Post | undefined => {
          if (!stream || ended.signal.aborted || !(this.#outbox.due || checkInDue())) return undefined;
          postedAt = performance.now();
          return { stream, ...this.#outbox.take() };
        },
        receive: (message) => {
          if (ended.signal.aborted) return;
          if (message.type !== 'open') return this.#receive(message);
          // The network may have come back only after the better carrier's try, so that one gets another.
          const fellBack = place > this.#lastCarrier;
          this.#lastCarrier = place;
          if (fellBack) return this.reconnect();
          this.#resume(message);
          stream = message.stream;
          due.emit();
        },
        // Check-ins follow what is heard and not a timer, because a browser slows the timers of a hidden tab.
        heard() {
          if (ended.signal.aborted) return;
          heardAt = performance.now();
          if (!silence) awaitSilence();
          if (checkInDue()) due.emit();
        },
      });
    });
  }

  #resume({ record, received, version }: Extract<StreamMessage, { type: 'open' }>): void {
    const known = record === (this.#record ?? record);
    this.#record = record;
    if (!known) {
      this.forgotten.emit(this.#outbox.holdsKeys);
      for (const [id, call] of this.#calls)
        call.reject(this.#outbox.withdraw(id) ? new NotSent() : new Unanswered());
      this.#calls.clear();
    }
    this.#outbox.resume(known ? received : null, this.options.focused());
    if (this.options.dropsKeys && this.#outbox.dropKeys()) this.forgotten.emit(true);
    for (const [id, { until }] of this.#calls) if (until?.aborted) this.#withdraw(id);
    this.state.setState({ phase: 'live' }, true);
    this.opened.emit({ version });
  }

  #receive(message: Exclude<StreamMessage, { type: 'open' }>): void {
    if (message.type === 'pulse') return this.#outbox.confirm(message.received);
    if (message.type !== 'answer') return this.messages.emit(message as DownMessage<State>);
    if (this.#calls.has(message.id)) this.#add({ type: 'answered', id: message.id });
    this.#calls.get(message.id)?.resolve(message.answer);
    this.#calls.delete(message.id);
  }

  /** False if too much is waiting already. */
  #add(message: PageMessage): boolean {
    const added = this.#outbox.add(message);
    if (this.#outbox.due) this.#current?.due.emit();
    return added;
  }

  #withdraw(id: number): void {
    if (!this.#outbox.withdraw(id)) return;
    this.#calls.get(id)?.reject(new NotSent());
    this.#calls.delete(id);
  }
}
