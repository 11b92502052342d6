// Reports what one of Codex's threads says and does: text, thoughts, tool calls and plans.
import { stripVTControlCharacters } from 'node:util';
import { throttle } from 'es-toolkit';
import { clip } from '../../cards/entry';
import type { Card } from '../../cards/tandem-tools';
import { keepNewest } from '../../keep-newest';
import type { ProviderEvents } from '../adapter';
import { read } from '../rpc';
import { cardOf } from './cards';
import { Delta, type Item, OfItem, Plan } from './protocol';

export type Shown = Pick<ProviderEvents, 'text' | 'tool' | 'notice'>;

/** A card is sent whole at each change, so a running command's output is passed on no more often than this. */
const OUTPUT_MS = 300;

interface Open {
  item: Item;
  card: Card;
  printed: string;
  /** It ended this way, whatever Codex goes on to call it. */
  stopped?: true;
}

export class Steps {
  readonly #open = new Map<string, Open>();
  /** The blocks of text that have been streamed, and so are not shown again when they come whole. */
  readonly #streamed = new Set<string>();
  readonly #printing = new Set<string>();
  readonly #showOutput = throttle(() => {
    for (const id of this.#printing) {
      const output = this.#open.get(id)?.printed;
      if (output) this.shown.tool(id, { output: stripVTControlCharacters(output) });
    }
    this.#printing.clear();
  }, OUTPUT_MS);

  constructor(
    private readonly cwd: string,
    private readonly shown: Shown,
  ) {}

  card(id: string): Card | undefined {
    return this.#open.get(id)?.card;
  }

  /** A request for permission to call an MCP tool does not say which call it is for. */
  callOf(server: string, tool: string | undefined, input: object): string | undefined {
    const calls = [...this.#open.values()].filter(
      ({ item, stopped }) => !stopped && item.server === server && item.tool === (tool ?? item.tool),
    );
    const same = calls.find(({ item }) => JSON.stringify(item.arguments) === JSON.stringify(input));
    return (same ?? calls[0])?.item.id;
  }

  stop(id: string, status: 'denied' | 'interrupted', reason?: string): void {
    const open = this.#open.get(id);
    if (!open) return;
    open.stopped = true;
    this.shown.tool(id, { status, output: reason });
  }

  hear(method: string, params: unknown): void {
    switch (method) {
      case 'item/started':
      case 'item/completed':
        return this.#item(read(OfItem, params).item, method === 'item/completed');
      case 'item/agentMessage/delta':
      case 'item/plan/delta':
        return this.#more('assistant', params);
      case 'item/reasoning/summaryTextDelta':
        return this.#more('thinking', params);
      case 'item/reasoning/summaryPartAdded': {
        const { itemId } = read(Delta, params);
        return this.#streamed.has(itemId) ? this.shown.text(itemId, 'thinking', '\n\n') : undefined;
      }
      case 'item/commandExecution/outputDelta': {
        const { itemId, delta } = read(Delta, params);
        const open = this.#open.get(itemId);
        if (!open) return;
        open.printed = clip(open.printed + delta);
        this.#printing.add(itemId);
        return this.#showOutput();
      }
      case 'turn/plan/updated': {
        const { turnId, plan: steps } = read(Plan, params);
        const plan = steps.map(
          ({ step: text, status }) =>
            ({
              text,
              status: status === 'inProgress' ? 'in_progress' : status === 'completed' ? status : 'pending',
            }) as const,
        );
        this.shown.tool(`plan ${turnId}`, {
          title: 'Plan',
          name: 'plan',
          kind: 'plan',
          status: 'done',
          plan,
        });
      }
    }
  }

  /** A command may outlast a turn that ends well, and Codex then says later how it ended. */
  endTurn(done: boolean): void {
    this.#streamed.clear();
    for (const [id, open] of this.#open) {
      const lasts = done && open.card.kind === 'command' && open.item.type === 'commandExecution';
      if (!open.stopped) this.shown.tool(id, { status: lasts ? 'unfinished' : 'interrupted' });
      open.stopped ??= lasts ? undefined : true;
    }
  }

  #more(kind: 'assistant' | 'thinking', params: unknown): void {
    const { itemId, delta } = read(Delta, params);
    this.#streamed.add(itemId);
    this.shown.text(itemId, kind, delta);
  }

  #item(item: Item, ended: boolean): void {
    const { id, type } = item;
    const card = cardOf(item, this.cwd, ended);
    if (card) {
      if (!this.#open.get(id)?.stopped) this.shown.tool(id, card);
      if (ended) this.#open.delete(id);
      else this.#open.set(id, { item, card, printed: '' });
      return keepNewest(this.#open);
    }
    if (type === 'contextCompaction')
      return this.shown.notice(
        ended
          ? 'Compacted. The agent has a summary of what came before.'
          : 'Summarising the conversation to make room…',
      );
    if (!ended || this.#streamed.delete(id)) return;
    if (type === 'agentMessage' || type === 'plan') this.shown.text(id, 'assistant', item.text ?? '');
    if (type === 'reasoning') this.shown.text(id, 'thinking', item.summary?.join('\n\n') ?? '');
  }
}
