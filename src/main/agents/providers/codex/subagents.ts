// Codex's subagents. Each is a thread of its own, whose turns are reported among those of the main one.
import { lookUp } from '@shared/look-up';
import type { ToolCall } from '@shared/transcript';
import type { ProviderEvents, ProviderSetup, SubagentNews } from '../adapter';
import { inWords } from '../failures';
import { read, type Rpc } from '../rpc';
import type { SubagentEnd } from '../subagent-source';
import { type Item, OfTurn, type Turn } from './protocol';
import { Steps } from './steps';

const ENDS: Record<string, [SubagentEnd['state'], ToolCall['status']]> = {
  completed: ['finished', 'done'],
  interrupted: ['stopped', 'interrupted'],
};
const LABEL_CHARS = 60;

export interface Subagent {
  /** Its turn's id, which is also the key of its card. */
  turnId: string;
  label: string;
  steps: Steps;
}

export class Subagents {
  /** By thread. */
  readonly #working = new Map<string, Subagent>();
  /** A subagent's turn may start before the call that asked for it has said which thread it went to. */
  readonly #tasks: Item[] = [];

  constructor(
    private readonly setup: ProviderSetup,
    private readonly rpc: Rpc,
    private readonly events: ProviderEvents,
  ) {}

  working(thread: string): Subagent | undefined {
    return this.#working.get(thread);
  }

  /** For an item that any thread has started. */
  noteTask(item: Item): void {
    if (item.type === 'collabAgentToolCall' && item.tool === 'spawnAgent') this.#tasks.push(item);
  }

  hear(thread: string, method: string, params: unknown): void {
    if (method === 'turn/started') return this.#begin(thread, read(OfTurn, params).turn.id);
    if (method === 'turn/completed') return this.#end(thread, read(OfTurn, params).turn);
    this.#working.get(thread)?.steps.hear(method, params);
  }

  #begin(threadId: string, turnId: string): void {
    const prompt = this.#tasks.shift()?.prompt;
    const label = prompt?.trim().split('\n', 1)[0]?.slice(0, LABEL_CHARS).toWellFormed() || 'Subagent';
    const tell = (news: SubagentNews): void => this.events.subagent(turnId, news);
    const steps = new Steps(this.setup.cwd, {
      text: (...text) => tell({ text }),
      tool: (...tool) => tell({ tool }),
      notice: (notice) => tell({ notice }),
    });
    this.#working.set(threadId, { turnId, label, steps });
    this.events.delegating(true);
    this.events.tool(turnId, { name: 'spawn_agent', kind: 'delegate', title: label, input: prompt });
    tell({
      started: {
        label,
        prompt,
        stop: async () => {
          await this.rpc.request('turn/interrupt', { threadId, turnId });
        },
        messages: `${this.setup.name}'s subagents take no messages from you. Ask the main agent to pass one on.`,
      },
    });
  }

  #end(thread: string, { status, error, items }: Turn): void {
    const subagent = this.#working.get(thread);
    if (!subagent) return;
    this.#working.delete(thread);
    const [state, outcome] = lookUp(ENDS, status) ?? ['failed', 'failed'];
    const text = error
      ? inWords(error.message)
      : items?.findLast(({ type }) => type === 'agentMessage')?.text;
    subagent.steps.endTurn(false);
    this.events.tool(subagent.turnId, { status: outcome, output: text });
    this.events.subagent(subagent.turnId, { ended: { state, text } });
    if (this.#working.size === 0) this.events.delegating(false);
  }
}
