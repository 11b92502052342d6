// A durable shell's transport: it stays attached to the shell's tmux server, and attaches again whenever it can.
import { messageOf } from '@shared/errors';
import { KIB } from '@shared/limits';
import { Signal } from '@shared/signal';
import type { Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import { nextSignal } from '@system/next-signal';
import type { Ended } from '@system/run';
import { InputQueue } from '../../terminal/input/queue';
import {
  type Durability,
  notice,
  type Query,
  type Transport,
  type TransportEvents,
} from '../../terminal/transport';
import { AWAITING_ANSWER } from '../questions';
import { isRefusal } from '../ssh/ssh';
import { TmuxAttachment, type Reader } from './attachment';
import type { ControlClient } from './control-client';
import type { KeptProcess, ShellFacts } from './facts';
import { GONE, type Keeper, NO_TMUX } from './keeper';
import type { Sign } from './signs';
import { unansweredBy } from './unanswered';
import { complaint, styleOf } from './wording';

/** As for a process whose terminal has gone. */
const HUNG_UP = 129;
/** As for a command that is not installed. */
const NOT_FOUND = 127;
const RETRY_MS = { first: 250, slowest: 30_000 };
/** tmux parses one argument for each byte, and grows slow over many more. */
const KEYS_BYTES = 256;
/** Input that tmux has not yet taken. An interrupt waits behind this much. */
const IN_FLIGHT_BYTES = 16 * KIB;
/** A host that has not heard from Tandem for `PATIENCE_S` lets the shell go on without it. */
const HEARTBEAT_MS = 5000;
const PATIENCE_S = 20;
/** While the disk stays full, every new spool fails in its turn. */
const RESPOOL_MS = 1000;

export interface DurableOptions {
  keeper: Keeper;
  /** The SSH host, if it is not on this machine. */
  host: string | undefined;
  position: number;
  known: ShellFacts;
  /** Stores what is known of the shell now. */
  remember(): void;
  appearance: Appearance;
  /** For a new shell. It gives the cause if the shell could not be started. */
  starting: Promise<{ code: number; cause: string } | undefined> | undefined;
  /** Makes a server that still runs reachable again. It ends with `GONE` if there is none. */
  revive(): Promise<Ended>;
  /** Ends the shell's server, if it still runs, and removes its folder and record. */
  end(): Promise<void>;
}

export class DurableTransport implements Transport, Durability, Reader {
  readonly durability: Durability = this;
  position: number;
  process: KeptProcess | null;
  disconnected: string | null = null;
  lost = false;
  unsupported = false;
  stateStamp: string | undefined;
  ended: Promise<void> | undefined;
  aliveAt: number | undefined;
  readonly input = new InputQueue((bytes) => this.#sendKeys(bytes));
  #attachment: TmuxAttachment | undefined;
  #size: Size;
  /** The colours, as tmux takes them. */
  #style: string;
  #unanswered: Query[] = [];
  #awaitingAnswer = false;
  #inFlight = 0;
  #everJoined = false;
  #over = false;
  /** What is left to do once the attachment is live. */
  readonly #owed = { erase: false, redraw: false };
  readonly #retryNow = new Signal();
  #respooledAt = -Infinity;
  #respooling: NodeJS.Timeout | undefined;

  constructor(
    private readonly options: DurableOptions,
    private readonly events: TransportEvents,
  ) {
    this.position = options.position;
    this.process = options.known.process ?? null;
    this.stateStamp = options.known.stateStamp;
    this.#size = options.known.size;
    this.#style = styleOf(options.appearance);
    this.#owed.erase = options.known.eraseOwed ?? false;
    // A password that is typed here by mistake must not reach the shell.
    options.keeper.asked.on(() => {
      if (this.#over) return;
      this.input.discard();
      this.#setDisconnected(AWAITING_ANSWER, true);
    });
    void this.#stayAttached();
  }

  get pid(): number | undefined {
    return this.#localProcess?.pid;
  }

  get leader(): number | undefined {
    return this.#localProcess?.leader;
  }

  get device(): string | undefined {
    return this.#localProcess?.device;
  }

  get connecting(): boolean {
    if (this.options.host === undefined || this.#over) return false;
    return this.disconnected ? this.#awaitingAnswer : !this.#everJoined;
  }

  get eraseOwed(): boolean {
    return this.#owed.erase;
  }

  get unanswered(): Query[] {
    return this.#attachment?.live ? this.#unanswered : [];
  }

  get vanished(): boolean {
    return this.lost && !this.#everJoined && !this.options.starting;
  }

  get late(): boolean {
    return !this.#attachment?.live && (this.#everJoined || !this.options.starting);
  }

  setPaused(paused: boolean): void {
    if (this.#attachment?.live) this.#attachment.client?.setPaused(paused);
  }

  resize(size: Size): void {
    this.#size = size;
    this.#attachment?.client?.send(`resize-window -x ${size.cols} -y ${size.rows}`);
  }

  setAppearance(appearance: Appearance): void {
    if (this.#style === styleOf(appearance)) return;
    this.#style = styleOf(appearance);
    this.#sendStyle();
  }

  remember(): void {
    this.options.remember();
  }

  erase(): void {
    this.#owed.erase = !this.#attachment?.live;
    if (this.#owed.erase) this.options.remember();
    // A crash before the new position is stored would make the step to it look like lost output.
    else this.#attachment?.respool(() => this.#over || this.options.remember());
  }

  reconnect(): void {
    this.#retryNow.emit();
  }

  detach(): void {
    this.#over = true;
    clearTimeout(this.#respooling);
    this.input.close();
    this.#attachment?.stop();
    this.#retryNow.emit();
  }

  close(): void {
    if (this.#over) return;
    this.detach();
    this.ended = this.options.end();
  }

  take(part: Buffer | Sign): void {
    this.position += part.length;
    if (Buffer.isBuffer(part)) this.events.bytes(part);
    else if (part.word === 'exit') this.#exit(Number(part.value));
    else if (part.word === 'stuck' && this.#attachment?.live) this.#respoolSoon();
    else if (part.word === 'start') {
      const [pid, leader, device = ''] = part.value.split(',');
      this.process = { pid: Number(pid), leader: Number(leader), device };
      if (this.options.starting) this.aliveAt ??= Date.now();
    }
  }

  missed(): void {
    this.events.bytes(notice('some output was not kept while Tandem was away'));
    this.#owed.redraw = true;
  }

  joined(): void {
    this.#everJoined = true;
    this.aliveAt = Date.now();
    if (this.#owed.erase) this.erase();
    if (this.#owed.redraw) {
      // A change of size is the one way to have any full-screen program draw itself again.
      const size = this.#size;
      this.resize({ ...size, cols: size.cols + 1 });
      this.resize(size);
    }
    this.#owed.redraw = false;
    this.#setDisconnected(null);
  }

  /** Stored numbers may be other processes' by now, until the server has answered. */
  get #localProcess(): KeptProcess | undefined {
    const known = this.#everJoined || this.options.starting;
    return known && !this.options.host ? (this.process ?? undefined) : undefined;
  }

  /** The spool has missed output that came live, so its positions are no longer this reader's. */
  #respoolSoon(): void {
    const respool = (): void => {
      this.#respooling = undefined;
      this.#respooledAt = performance.now();
      if (this.#attachment?.live) this.#attachment.respool();
    };
    this.#respooling ??= setTimeout(respool, Math.max(0, this.#respooledAt + RESPOOL_MS - performance.now()));
  }

  async #stayAttached(): Promise<void> {
    const failure = await this.options.starting;
    this.unsupported = failure?.code === NO_TMUX;
    if (failure) return this.#exit(this.unsupported ? NOT_FOUND : failure.code, failure.cause);
    for (let waitMs = RETRY_MS.first; !this.#over; waitMs = Math.min(2 * waitMs, RETRY_MS.slowest)) {
      const attachment = new TmuxAttachment(this.options.keeper, this);
      let ended = await this.#hold(attachment);
      // A server that cannot be reached may have lost only its socket, or its folder.
      if (ended.code === GONE && !this.#over) ended = await this.options.revive();
      if (this.#over) return;
      if (ended.code === GONE) {
        this.lost = true;
        return this.#exit(
          HUNG_UP,
          this.vanished ? undefined : 'the tmux server that held this shell has ended',
        );
      }
      if (attachment.live) waitMs = RETRY_MS.first;
      // Keys must not arrive long after they were typed, at a screen that the person has not seen.
      this.input.discard();
      this.#setDisconnected(complaint(this.options.host, ended));
      // After a refusal, only the person may try again.
      await nextSignal([this.#retryNow], isRefusal(ended) ? Infinity : waitMs);
    }
  }

  async #hold(attachment: TmuxAttachment): Promise<Ended> {
    const { host } = this.options;
    this.#attachment = attachment;
    this.#inFlight = 0;
    let heartbeat: NodeJS.Timeout | undefined;
    const attached = (client: ControlClient): void => {
      this.resize(this.#size);
      this.#sendStyle();
      if (host) heartbeat = setInterval(() => client.send(`set -g @heard ${Date.now()}`), HEARTBEAT_MS);
      else client.send(`display -p '#{version}'`, (_, version) => (this.#unanswered = unansweredBy(version)));
    };
    try {
      return await attachment.hold(host ? PATIENCE_S : 0, attached);
    } catch (error) {
      attachment.stop();
      return { code: null, errors: messageOf(error) };
    } finally {
      clearInterval(heartbeat);
      this.#attachment = undefined;
    }
  }

  #sendStyle(): void {
    this.#attachment?.client?.send(`set -g window-style '${this.#style}'`);
  }

  #sendKeys(bytes: Buffer): number {
    const client = this.#attachment?.client;
    let sent = 0;
    while (client && sent < bytes.length && this.#inFlight < IN_FLIGHT_BYTES) {
      const keys = bytes.subarray(sent, sent + KEYS_BYTES);
      const { length } = keys;
      client.send(
        `send-keys -H${keys.toString('hex').replaceAll(/../g, ' $&')}`,
        () => (this.#inFlight -= length),
      );
      this.#inFlight += length;
      sent += length;
    }
    return sent;
  }

  #setDisconnected(reason: string | null, awaitingAnswer = false): void {
    this.#awaitingAnswer = awaitingAnswer;
    this.disconnected = reason;
    this.events.changed?.();
  }

  #exit(code: number, cause?: string): void {
    if (this.#over) return;
    this.detach();
    this.disconnected = null;
    if (cause) this.events.bytes(notice(cause));
    this.events.exit(code);
    this.ended = this.options.end();
  }
}
