// Reports what an agent says and does during its turns: text, thoughts, tool calls, plans and requests for permission.
import type { RequestPermissionResponse } from '@agentclientprotocol/sdk';
import { keepNewest } from '../../keep-newest';
import type { ProviderEvents } from '../adapter';
import { cardOf, finished, merged } from './cards';
import type { Dialect } from './dialect';
import { offerOf } from './permission';
import { type Call, CallUpdate, Chunk, Notice, Permission, Plan } from './protocol';
import { read } from './rpc';

interface Tracked {
  key: string;
  call: Call;
}

export class Reporter {
  /** The turn is being interrupted, so a call that ends now was cut short. */
  interrupting = false;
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
    const tracked = this.#track(toolCall, true);
    const offer = offerOf(tracked.call, cardOf(tracked.call, this.dialect), options, this.dialect);
    return this.events.ask(offer.request, withdrawn).then((verdict) => {
      if (!verdict?.allow && !finished(tracked.call)) this.#stop(tracked, verdict ? 'denied' : 'interrupted');
      const [reason] = verdict?.allow === false ? verdict.answers : [];
      if (reason)
        this.#notice(`This agent cannot be given a reason with a refusal. Send it as a message: ${reason}`);
      const option = verdict && offer.choose(verdict);
      return {
        outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' },
      };
    });
  }

  endTurn(): void {
    for (const { key } of this.#unfinished()) this.events.tool(key, { status: 'interrupted' });
    this.#calls.clear();
    this.#block = undefined;
    this.#plan = undefined;
    this.interrupting = false;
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
    if (this.#block?.of !== of) this.#block = { key: this.#newKey(), of };
    this.events.text(this.#block.key, kind, kind === 'thinking' ? this.dialect.thought(content) : content);
  }

  #showPlan(update: object): void {
    const plan = read(Plan, update).entries.map(({ content, status }) => ({ text: content, status }));
    if (plan.length === 0 && !this.#plan) return;
    this.#plan ??= this.#newKey();
    this.events.tool(this.#plan, { title: 'Plan', name: 'plan', kind: 'plan', status: 'done', plan });
  }

  #track(update: CallUpdate, announced: boolean): Tracked {
    const known = this.#calls.get(update.toolCallId);
    // Some agents give a later call the id of one that has ended.
    const same = known && !(announced && finished(known.call) && !finished(update)) ? known : undefined;
    const call = merged(same?.call, update, announced, this.cwd);
    if (this.interrupting && finished(update) && call.kind === 'execute') call.stopped ??= 'interrupted';
    if (this.interrupting && update.status === 'failed') call.stopped ??= 'interrupted';
    // The answer counts from a tool call, not from text: an agent may still drop the message if its model fails mid-text.
    this.events.answering?.();
    const tracked = same ?? { key: this.#newKey(), call };
    tracked.call = call;
    this.#calls.set(update.toolCallId, tracked);
    keepNewest(this.#calls);
    this.events.tool(tracked.key, cardOf(call, this.dialect));
    return tracked;
  }

  #stop({ key, call }: Tracked, status: 'denied' | 'interrupted'): void {
    call.stopped = status;
    this.events.tool(key, { status });
  }
}
