// Reports what an agent says and does during its turns: text, thoughts, tool calls, plans and requests for permission.
import type { RequestPermissionResponse } from '@agentclientprotocol/sdk';
import { Signal } from '@shared/signal';
import { nextSignal } from '@system/next-signal';
import { keepNewest } from '../../keep-newest';
import type { ProviderEvents } from '../adapter';
import { declined } from '../failures';
import { read } from '../rpc';
import { cardOf, finished, merged } from './cards';
import type { Dialect } from './dialect';
import { offerOf } from './permission';
import { type Call, CallUpdate, Chunk, Notice, type Option, Permission, Plan } from './protocol';

interface Tracked {
  key: string;
  call: Call;
  updated: Signal;
}

/** Arguments that follow a request for permission come within a moment, even on a very busy machine. */
const ARGUMENTS_MS = 5000;

export class Reporter {
  /** The turn is being interrupted, so a call that ends now was cut short. */
  interrupting = false;
  /** What the model is still to be told of the calls that the person denied. */
  readonly reasons: string[] = [];
  /** The agent's own report of a failure, while nothing has followed it. */
  #error: { chunk: string; error: string } | undefined;
  readonly #calls = new Map<string, Tracked>();
  #keys = 0;
  /** Chunks need have no id, so a block lasts until something else comes. */
  #block: { key: string; of: string } | undefined;
  #plan: string | undefined;

  constructor(
    private readonly events: ProviderEvents,
    private readonly dialect: Dialect,
    private readonly cwd: string,
  ) {}

  /** How many blocks and calls there have been. */
  get spoken(): number {
    return this.#keys;
  }

  get usingTool(): boolean {
    return this.#unfinished().length > 0;
  }

  get error(): string | undefined {
    return this.#error?.error;
  }

  update(update: { sessionUpdate: string }): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.#text('assistant', update);
      case 'agent_thought_chunk':
        return this.#text('thinking', update);
      case 'tool_call':
      case 'tool_call_update':
        return void this.#track(read(CallUpdate, update), update.sessionUpdate === 'tool_call');
      case 'plan':
        return this.#showPlan(update);
      case 'notice': {
        const { title, description } = read(Notice, update);
        return this.#notice(description ? `${title}: ${description}` : title);
      }
    }
  }

  permit(params: unknown, withdrawn: AbortSignal): Promise<RequestPermissionResponse> {
    const { toolCall, options } = read(Permission, params);
    const begun = this.#calls.get(toolCall.toolCallId)?.call.status === 'in_progress';
    const tracked = this.#track(toolCall, true);
    const late = this.dialect.sendsArgumentsLate && !begun && tracked.call.rawInput === undefined;
    const ask = (): Promise<RequestPermissionResponse> => this.#ask(tracked, options, withdrawn);
    return late ? nextSignal([tracked.updated], ARGUMENTS_MS).then(ask) : ask();
  }

  endTurn(): void {
    for (const { key } of this.#unfinished()) this.events.tool(key, { status: 'interrupted' });
    this.#calls.clear();
    this.#block = undefined;
    this.#plan = undefined;
    this.#error = undefined;
    this.reasons.length = 0;
    this.interrupting = false;
  }

  async #ask(
    tracked: Tracked,
    options: Option[],
    withdrawn: AbortSignal,
  ): Promise<RequestPermissionResponse> {
    const card = cardOf(tracked.call, this.dialect);
    const offer = offerOf(tracked.call, card, options, this.dialect);
    const verdict = await this.events.ask(offer.request, withdrawn);
    const [reason] = verdict?.allow === false ? verdict.answers : [];
    if (!verdict?.allow && !finished(tracked.call))
      this.#stop(tracked, verdict ? 'denied' : 'interrupted', reason);
    if (reason) this.reasons.push(declined(JSON.stringify(card.command ?? card.title), reason));
    const option = verdict && offer.choose(verdict);
    return {
      outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' },
    };
  }

  #unfinished(): Tracked[] {
    return [...this.#calls.values()].filter(({ call }) => !finished(call) && !call.stopped);
  }

  #newKey(): string {
    this.#block = undefined;
    return String(++this.#keys);
  }

  #notice(text: string): void {
    this.#block = undefined;
    this.events.notice(text);
  }

  #text(kind: 'assistant' | 'thinking', update: object): void {
    const { content, messageId = '' } = read(Chunk, update);
    const of = `${kind} ${messageId}`;
    this.#releaseError(of);
    // The model could write the same words, but hardly as the whole start of a block.
    const aside = kind === 'assistant' && this.#block?.of !== of ? this.dialect.aside?.(content) : undefined;
    if (aside && 'error' in aside) return void (this.#error = { chunk: content, ...aside });
    if (aside) return aside.notice ? this.#notice(aside.notice) : undefined;
    if (this.#block?.of !== of) this.#block = { key: this.#newKey(), of };
    this.events.text(this.#block.key, kind, kind === 'thinking' ? this.dialect.thought(content) : content);
  }

  /** The turn has gone on, so what looked like its failure was text. */
  #releaseError(of = ''): void {
    if (!this.#error) return;
    this.#block = { key: this.#newKey(), of };
    this.events.text(this.#block.key, 'assistant', this.#error.chunk);
    this.#error = undefined;
  }

  #showPlan(update: object): void {
    const plan = read(Plan, update).entries.map(({ content, status }) => ({ text: content, status }));
    if (plan.length === 0 && !this.#plan) return;
    this.#plan ??= this.#newKey();
    this.events.tool(this.#plan, { title: 'Plan', name: 'plan', kind: 'plan', status: 'done', plan });
  }

  #track(update: CallUpdate, announced: boolean): Tracked {
    if (announced) this.#releaseError();
    const known = this.#calls.get(update.toolCallId);
    // Some agents give a later call the id of one that has ended.
    const same = known && !(announced && finished(known.call) && !finished(update)) ? known : undefined;
    const call = merged(same?.call, update, announced, this.cwd);
    if (this.interrupting && finished(update) && call.kind === 'execute') call.stopped ??= 'interrupted';
    if (this.interrupting && update.status === 'failed') call.stopped ??= 'interrupted';
    // The answer counts from a tool call, not from text: an agent may still drop the message if its model fails mid-text.
    this.events.answering?.();
    const tracked = same ?? { key: this.#newKey(), call, updated: new Signal() };
    tracked.call = call;
    tracked.updated.emit();
    this.#calls.set(update.toolCallId, tracked);
    keepNewest(this.#calls);
    if (call.stopped !== 'denied') this.events.tool(tracked.key, cardOf(call, this.dialect));
    return tracked;
  }

  #stop({ key, call }: Tracked, status: 'denied' | 'interrupted', reason?: string): void {
    call.stopped = status;
    this.events.tool(key, { status, output: reason });
  }
}
