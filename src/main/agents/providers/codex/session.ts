// One run of Codex's app-server: its thread's turns, and which part of the adapter each of its messages is for.
import { randomUUID } from 'node:crypto';
import { subagentName } from '@shared/wording';
import type { Prompt } from '../../attachments/compose';
import type { Accepts } from '../../attachments/prompt';
import type { Failure, ProviderEvents, ProviderSession, ProviderSetup, TurnOutcome } from '../adapter';
import { declined, errorFailure, inWords } from '../failures';
import { read, Rpc } from '../rpc';
import { offerOf } from './approvals';
import { failureOf, isLoggedOut, isRefusal } from './failures';
import { COMPACT, type Opened, openThread } from './handshake';
import { Meters } from './meters';
import { turnFields } from './modes';
import { InThread, OfItem, OfTurn, ServerStatus, Trouble, type Turn, Turns, Warning } from './protocol';
import { Steps } from './steps';
import { Subagents } from './subagents';

interface Current {
  /** Codex's id for it, once it has begun. */
  id?: string;
  /** It has been asked for. */
  sent?: true;
  interrupting?: true;
  /** The id of its message, while that has files inline and the model has not answered. */
  showing?: string | undefined;
}

const asInput = (text: string): object => ({ type: 'text', text, text_elements: [] });

export class Session implements ProviderSession {
  readonly #rpc: Rpc;
  readonly #steps: Steps;
  readonly #subagents: Subagents;
  readonly #meters: Meters;
  /** Nothing if it could not be opened. */
  readonly #opened: Promise<Opened | undefined>;
  #threadId: string | undefined;
  #turn: Current | undefined;
  /** What the person has switched to during this run. Codex takes these with each turn. */
  #chosen: { mode?: string; model?: string } = {};
  /** Codex repeats some warnings at every turn. */
  readonly #warned = new Set<string>();

  constructor(
    private readonly setup: ProviderSetup,
    write: (message: object) => void,
    private readonly events: ProviderEvents,
  ) {
    this.#rpc = new Rpc(write, {
      notified: (method, params) => this.#notified(method, params),
      requested: (method, params, withdrawn) => this.#requested(method, params, withdrawn),
    });
    this.#steps = new Steps(setup.cwd, events);
    this.#subagents = new Subagents(setup, this.#rpc, events);
    this.#meters = new Meters(events);
    this.#threadId = setup.resume ?? undefined;
    this.#opened = openThread(setup, this.#rpc, events, this.#meters)
      .catch((error: unknown) => errorFailure(`${setup.name} could not start`, error))
      .then((opened) => {
        if ('kind' in opened) {
          events.failed(opened);
          return undefined;
        }
        this.#threadId = opened.threadId;
        return opened;
      });
  }

  receive(message: object): void {
    this.#rpc.receive(message);
  }

  async accepts(): Promise<Accepts> {
    await this.#opened;
    return { images: true, pdfs: false };
  }

  send({ text, inline }: Prompt, clientUserMessageId: string = randomUUID()): void {
    const turn: Current = { showing: inline.length > 0 ? clientUserMessageId : undefined };
    this.#turn = turn;
    const start = async (opened: Opened | undefined): Promise<unknown> => {
      if (!opened || this.#turn !== turn) return undefined;
      const { threadId, config } = opened;
      turn.sent = true;
      if (text.trim() === `/${COMPACT.name}`) return this.#rpc.request('thread/compact/start', { threadId });
      const images = inline.map(({ mime, base64 }) => ({
        type: 'image',
        url: `data:${mime};base64,${base64}`,
      }));
      const { mode, model } = this.#chosen;
      const input = [...images, asInput(text)];
      return this.#rpc.request('turn/start', {
        threadId,
        clientUserMessageId,
        input,
        model,
        ...turnFields(mode, config),
      });
    };
    this.#opened.then(start).catch((error: unknown) => {
      if (this.#turn === turn) this.#end(errorFailure(`${this.setup.name} could not answer`, error));
    });
  }

  async takeBack(id: string): Promise<boolean> {
    const threadId = (await this.#opened)?.threadId;
    // A thread has no list of turns until its first message has been kept.
    const listed = await this.#rpc
      .request('thread/turns/list', { threadId, limit: 1, itemsView: 'full' })
      .catch(() => undefined);
    const [last] = Turns.safeParse(listed).data?.data ?? [];
    if (!last?.items?.some(({ clientId }) => clientId === id)) return true;
    if (last.items.some(({ type }) => type !== 'userMessage')) return false;
    return this.#rpc.request('thread/revert', { threadId, beforeTurnId: last.id }).then(
      () => true,
      () => false,
    );
  }

  interrupt(): void {
    const turn = this.#turn;
    if (!turn?.sent) return this.#end('interrupted');
    turn.interrupting = true;
    // The turn may end by itself meanwhile, and then there is nothing to interrupt.
    if (turn.id)
      this.#rpc
        .request('turn/interrupt', { threadId: this.#threadId, turnId: turn.id })
        .catch(() => undefined);
  }

  async setMode(mode: string): Promise<void> {
    this.#chosen.mode = mode;
    if (this.#turn) this.events.notice(`${this.setup.name} takes up the new mode at its next turn.`);
  }

  async setModel(model: string): Promise<void> {
    this.#chosen.model = model;
    await this.#opened;
    this.events.describe({ model });
  }

  #requested(method: string, params: unknown, withdrawn: AbortSignal): Promise<object> {
    const { threadId = '' } = InThread.parse(params);
    const asker = this.#subagents.working(threadId);
    const steps = asker?.steps ?? this.#steps;
    const subagent = asker?.label ?? this.setup.subagent;
    const who = subagent ? subagentName(subagent) : this.setup.name;
    const offer = offerOf(method, params, { who, cwd: this.setup.cwd, steps });
    const { request, call = '' } = offer;
    if (typeof request === 'string') {
      this.events.notice(request);
      return Promise.resolve(offer.answer({ allow: false, always: false, answers: [] }));
    }
    return this.events.ask({ ...request, ...(subagent && { subagent }) }, withdrawn).then(async (verdict) => {
      if (verdict?.allow) return offer.answer(verdict);
      const [reason] = verdict?.answers ?? [];
      steps.stop(call, verdict ? 'denied' : 'interrupted', reason);
      // A refusal cannot carry a reason. A message that steers the turn reaches the model with the refusal.
      if (reason) {
        const steering = { threadId, expectedTurnId: asker?.turnId ?? this.#turn?.id };
        await this.#rpc
          .request('turn/steer', { ...steering, input: [asInput(declined('that', reason))] })
          .catch(() => this.events.notice(`${who} could not be given your reason. Send it as a message.`));
      }
      return offer.answer(verdict);
    });
  }

  #notified(method: string, params: unknown): void {
    const { threadId = this.#threadId ?? '' } = InThread.parse(params);
    const own = threadId === (this.#threadId ?? threadId);
    switch (method) {
      case 'serverRequest/resolved':
        return this.#rpc.withdraw(params);
      case 'thread/tokenUsage/updated':
        return this.#meters.tokens(threadId, params, { own, inTurn: !own || this.#turn?.id !== undefined });
      case 'account/rateLimits/updated':
        return this.#meters.rateLimits(params);
      case 'warning':
      case 'configWarning': {
        const { message, summary = message } = read(Warning, params);
        return this.#warn(summary);
      }
      case 'mcpServer/startupStatus/updated': {
        const { name, status, error } = read(ServerStatus, params);
        return this.#warn(status === 'failed' && (error ?? `The server ${name} did not start.`));
      }
      case 'item/started':
        this.#subagents.noteTask(read(OfItem, params).item);
    }
    if (own) this.#ofOwnThread(method, params);
    else this.#subagents.hear(threadId, method, params);
  }

  #ofOwnThread(method: string, params: unknown): void {
    if (method === 'turn/started') {
      if (!this.#turn) this.events.turnStarted();
      this.#turn = Object.assign(this.#turn ?? {}, { sent: true, id: read(OfTurn, params).turn.id } as const);
      if (this.#turn.interrupting) this.interrupt();
    } else if (method === 'turn/completed') this.#completed(read(OfTurn, params).turn);
    else if (method === 'error') {
      const { error, willRetry } = read(Trouble, params);
      if (willRetry && !isLoggedOut(error))
        this.events.notice([error.message, inWords(error.additionalDetails ?? '')].join(' ').trim());
    } else if (method === 'item/started') {
      // Codex keeps a thread only from its first message on.
      if (read(OfItem, params).item.type === 'userMessage') this.events.conversation(this.#threadId ?? null);
      else if (this.#turn) {
        this.#turn.showing = undefined;
        this.events.answering?.();
      }
    }
    this.#steps.hear(method, params);
  }

  #completed({ id, status, error = { message: `Its turn ended as ${status}.` } }: Turn): void {
    const turn = this.#turn;
    if (turn?.id !== id) return;
    if (status === 'completed') return this.#end('done');
    if (status === 'interrupted') return this.#end('interrupted');
    const failure = failureOf(this.setup.name, error);
    if (isRefusal(error) && !isLoggedOut(error)) void this.#refused(turn, failure);
    else this.#end(failure);
  }

  /** Codex keeps a refused picture, and every later request would have it. */
  async #refused(turn: Current, failure: Failure): Promise<void> {
    const dropped = turn.showing !== undefined && (await this.takeBack(turn.showing));
    if (this.#turn !== turn) return;
    this.#forget(false);
    this.events.refused(failure, dropped);
  }

  #end(outcome: TurnOutcome): void {
    this.#forget(outcome === 'done');
    this.events.turnEnded(outcome);
  }

  #forget(done: boolean): void {
    this.#turn = undefined;
    this.#steps.endTurn(done);
  }

  #warn(text: string | false | undefined): void {
    if (!text || this.#warned.has(text)) return;
    this.#warned.add(text);
    this.events.notice(text);
  }
}
