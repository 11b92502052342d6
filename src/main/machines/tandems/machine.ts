// One other Tandem, and the one link to it that all pages share. It comes back by itself, and then asks nothing.
import { ZodError } from 'zod';
import type { CallName, Input, Output } from '@shared/api';
import { machineName, type MachineSummary } from '@shared/api/machines';
import type { DownMessage } from '@shared/channel';
import { Link, NotSent } from '@shared/client/link';
import type { Stream } from '@shared/client/stream';
import type { Remote } from '@shared/connection';
import { messageOf, RequestError } from '@shared/errors';
import type { MachineId } from '@shared/ids';
import { Signal } from '@shared/signal';
import type { MachineRecord, MachineStore } from '../../storage/database/machine-store';
import type { Connections } from '../connections/connections';
import type { Answer, Asker, ConnectionQuestion } from '../questions';
import { isRefusal } from '../ssh/ssh';
import { checkedAnswer, type Endpoint } from './endpoint';
import { Forwards } from './forwards';
import { Host } from './host';
import { Mirror } from './mirror';
import { NeedsPerson, signIn, signOut } from './sign-in';
import { carryChecked } from './socket';

export interface MachineOptions {
  /** The name of another machine that has reached the same run of Tandem. */
  twinOf(machine: Machine, run: string): string | undefined;
  connections: Connections;
  store: { machines: MachineStore };
  /** The local listener's address. */
  url: string;
  ask(machine: Machine, question: ConnectionQuestion, withdrawn: AbortSignal): Promise<Answer | undefined>;
}

/** The pauses after failures in a row. The longest is well within the time for which ssh's connection is kept. */
const REST_MS = [0, 1000, 2000, 4000, 8000, 15_000];
/** A connection that lasted this long was sound, so the pauses start over. */
const SOUND_MS = 5000;
/** A machine that has gone silent is not waited for any longer than this. */
const SIGN_OUT_MS = 8000;

/** These are what reading and checking throw. Everything else has a sentence of its own. */
const isNonsense = (error: unknown): boolean =>
  [ZodError, SyntaxError, RangeError, TypeError].some((kind) => error instanceof kind);

export class Machine {
  readonly link = new Link<unknown>({
    carriers: [(stream) => void this.#carry(stream)],
    focused: () => false,
    asleep: () => this.#resting,
    dropsKeys: true,
  });
  /** All that it sends but its state and its answers. */
  readonly messages = new Signal<DownMessage>();
  readonly mirror = new Mirror((error) => this.reject(error));
  /** Its summary is different, or it has a question. */
  readonly changed = new Signal();
  readonly forwards = new Forwards((port) => this.#reached?.host.dial(`localhost:${port}`));
  /** Tells the run of Tandem that it last reached from any other. */
  run: string | undefined;
  #status: Pick<MachineSummary, 'state' | 'problem' | 'retrying'> = {
    state: 'connecting',
    problem: null,
    retrying: false,
  };
  #reached: { host: Host; endpoint: Endpoint; lost: AbortSignal; end(error: unknown): void } | undefined;
  /** The person has asked for the next attempt. */
  #wanted = false;
  #resting = false;
  #rest: NodeJS.Timeout | undefined;
  #failures = 0;

  constructor(
    public record: MachineRecord,
    private readonly remote: Remote,
    private readonly options: MachineOptions,
  ) {
    this.link.messages.on((message) => {
      if (message.type !== 'state' && message.type !== 'patch') return this.messages.emit(message);
      this.mirror.take(message.type === 'state' ? [message.state] : message.patch);
    });
  }

  get id(): MachineId {
    return this.record.id;
  }

  get name(): string {
    return machineName(this.record);
  }

  get connected(): boolean {
    return this.#status.state === 'connected';
  }

  get summary(): MachineSummary {
    const { id, connection, home, device_id } = this.record;
    return { id, connection, home, device_id, ...this.#status };
  }

  /** Tries now, and may ask the person. */
  connect(): void {
    if (this.connected || this.#wanted) return;
    this.#wanted = true;
    this.link.reconnect();
    this.#become('connecting');
    this.#wake();
  }

  /** The answer has been checked against its declaration. A call fails when the machine is lost, and is not sent again. */
  call<N extends CallName>(name: N, input: Input<N>): Promise<Output<N>> {
    return this.request(async (_endpoint, lost) => {
      const gone = Promise.withResolvers<never>();
      const giveUp = (): void => gone.reject(new Error('It was lost.'));
      // A signal of its own, since the link never stops listening to one.
      const until = new AbortController();
      until.signal.addEventListener('abort', giveUp);
      const abort = (): void => until.abort();
      lost.addEventListener('abort', abort);
      const answer = Promise.race([this.link.call(name, input, until.signal), gone.promise]);
      return checkedAnswer(name, await answer.finally(() => lost.removeEventListener('abort', abort)));
    });
  }

  /** Gives any failure as a refusal that names this machine. */
  async request<T>(work: (endpoint: Endpoint, lost: AbortSignal) => Promise<T>): Promise<T> {
    try {
      if (!this.connected || !this.#reached) throw new NotSent();
      return await work(this.#reached.endpoint, this.#reached.lost);
    } catch (error) {
      if (error instanceof RequestError) throw error;
      if (error instanceof NotSent)
        throw new RequestError(409, `That was not done, because ${this.name} is not connected.`);
      throw new RequestError(
        409,
        isNonsense(error)
          ? this.#explain(error)
          : `${this.name} did not answer, so that may or may not have been done.`,
      );
    }
  }

  /** Whether the sign-in there has gone. It asks the person nothing. */
  async signOut(): Promise<boolean> {
    const { device_id: device, home } = this.record;
    if (device === null) return true;
    const over = new AbortController();
    const timer = setTimeout(() => over.abort(), SIGN_OUT_MS);
    try {
      const link = await this.options.connections.connect(this.remote, undefined, over.signal);
      return await signOut(new Host(link, home, over.signal), device);
    } catch (error) {
      return error instanceof RequestError && error.status === 404;
    } finally {
      clearTimeout(timer);
      over.abort();
    }
  }

  /** Hangs up on a machine that has broken a rule of the channel. */
  reject(error: unknown): void {
    this.#reached?.end(error);
  }

  stop(): void {
    this.link.stop();
    this.forwards.close();
    clearTimeout(this.#rest);
  }

  #become(state: MachineSummary['state'], problem: string | null = null, retrying = false): void {
    this.#status = { state, problem, retrying };
    this.changed.emit();
  }

  #wake(): void {
    clearTimeout(this.#rest);
    this.#resting = false;
    this.link.retryNow();
  }

  #explain(error: unknown): string {
    if (error === undefined) return `The connection to ${this.name} was lost.`;
    if (!isNonsense(error)) return messageOf(error);
    const where = error instanceof ZodError ? error.issues[0]?.path.join('.').slice(0, 80) : undefined;
    return `${this.name} sent something that Tandem cannot use${where ? ` (${where})` : ''}. Check that both machines have the same version.`;
  }

  async #carry(stream: Stream): Promise<void> {
    const { connections, store, url } = this.options;
    const { signal } = stream;
    const wanted = this.#wanted;
    let [failure, connectedAt]: [unknown, number] = [undefined, Infinity];
    // The link is not told the cause, since it gives up for good on some.
    const end = (error?: unknown): void => {
      failure ??= error;
      stream.end();
    };
    signal.addEventListener('abort', () => {
      this.#reached = undefined;
      if (this.#wanted && !wanted) return;
      if (performance.now() - connectedAt > SOUND_MS) this.#failures = 0;
      this.#wanted = false;
      this.#resting = true;
      const refused = isRefusal({ errors: messageOf(failure) });
      const stuck = failure instanceof NeedsPerson || refused;
      const advice = refused && !wanted ? ' If ssh needs your password or passphrase, choose Connect.' : '';
      const restMs = REST_MS[this.#failures++] ?? REST_MS.at(-1);
      if (!stuck) this.#rest = setTimeout(() => this.#wake(), restMs);
      this.#become('lost', this.#explain(failure) + advice, !stuck);
    });

    const ask: Asker = async (question, withdrawn) => {
      if (!this.#wanted) return undefined;
      const answer = this.options.ask(this, question, AbortSignal.any([withdrawn, signal]));
      this.changed.emit();
      return answer;
    };
    try {
      const link = await connections.connect(this.remote, wanted ? ask : undefined, signal);
      const host = new Host(link, this.record.home, signal);
      const endpoint = await signIn({
        record: this.record,
        host,
        url,
        confirm: wanted ? async (question, over) => (await ask(question, over))?.allow === true : undefined,
        twinOf: (run) => this.options.twinOf(this, (this.run = run)),
        save: (changes) =>
          signal.aborted || store.machines.save((this.record = { ...this.record, ...changes })),
      });
      if (signal.aborted) return;
      this.#reached = { host, endpoint, lost: signal, end };
      // The mirror has heard it by then, and has ended the stream if it was no good.
      const stopWaiting = this.link.messages.on(({ type }) => {
        if (type !== 'state' || signal.aborted) return;
        stopWaiting();
        this.#wanted = false;
        connectedAt = performance.now();
        this.#become('connected');
      });
      signal.addEventListener('abort', stopWaiting);
      carryChecked({ ...stream, end }, endpoint);
    } catch (error) {
      end(error);
    }
  }
}
