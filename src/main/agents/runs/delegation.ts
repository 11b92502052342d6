// Makes a subagent of each delegating tool call. Its state follows the call's card, unless the provider reports on the
// subagent itself.
import type { SubagentSource } from 'tandem-extension';
import type { ToolCall } from '@shared/transcript';
import type { CardChanges } from '../cards/entry';
import { keepNewest } from '../keep-newest';
import type { SubagentNews } from '../providers/adapter';
import type { SubagentEnd } from '../providers/subagent-source';
import type { Subagent } from '../subagents/subagent';
import { type Cards, OpenCalls } from './open-calls';

const ONLY_A_CARD =
  'This agent reports only what it asked for and what came back. The subagent takes no messages, and stops when you interrupt the turn.';
const ENDS: Partial<Record<ToolCall['status'], SubagentEnd['state']>> = {
  done: 'finished',
  failed: 'failed',
};

export class Delegation {
  readonly open = new OpenCalls();
  /** By key. `told` is true once the provider has said that it started. */
  readonly #working = new Map<string, { subagent: Subagent; told: boolean }>();
  /** The latest that have ended, whose cards may be reported again. */
  readonly #over = new Set<string>();

  constructor(private readonly announce: (source: SubagentSource) => Subagent) {}

  /** Writes a tool call to `cards`, which are the conversation's or a subagent's. */
  tool(cards: Cards, key: string, changes: CardChanges): void {
    const { kind, status = 'running', title = '', input, output } = changes;
    if (kind === 'delegate' && !this.#working.has(key) && !this.#over.has(key))
      this.#begin(key, { label: title, prompt: input, messages: ONLY_A_CARD });
    const known = this.#working.get(key);
    cards.tool(key, { subagent: known?.subagent.id, ...this.open.follow(cards, key, changes) });
    if (known && !known.told && status !== 'running')
      this.#end(key, { state: ENDS[status] ?? 'stopped', text: output });
  }

  hear(key: string, { started, text, tool, notice, ended }: SubagentNews): void {
    if (started) {
      const subagent = this.#working.get(key)?.subagent ?? this.#begin(key, started);
      this.#working.set(key, { subagent, told: true });
      subagent.control(started);
    }
    const subagent = this.#working.get(key)?.subagent;
    if (!subagent) return;
    if (text) subagent.text(...text);
    if (tool) this.tool(subagent, ...tool);
    if (notice) subagent.notice(notice);
    if (ended) this.#end(key, ended);
  }

  /** Nothing more will be heard of the calls that are still running. */
  abandon(): void {
    for (const [key, { told }] of this.#working) if (!told) this.#end(key, { state: 'stopped' });
  }

  /** The provider has gone, and has taken them all with it. */
  close(how: SubagentEnd): void {
    for (const key of this.#working.keys()) this.#end(key, how);
  }

  #begin(key: string, source: SubagentSource): Subagent {
    const subagent = this.announce(source);
    this.#working.set(key, { subagent, told: false });
    return subagent;
  }

  #end(key: string, how: SubagentEnd): void {
    this.#working.get(key)?.subagent.end(how);
    this.#working.delete(key);
    this.#over.add(key);
    keepNewest(this.#over);
  }
}
