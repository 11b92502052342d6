// One agent's tool calls, each followed from its start to its end.
import { lookUp } from '@shared/look-up';
import type { ToolCall } from '@shared/transcript';
import type { CardChanges } from '../../cards/entry';
import type { Card } from '../../cards/tandem-tools';
import type { ProviderEvents } from '../adapter';
import { cardOf, outcomeOf, outputOf } from './cards';
import { type Fields, type Task, ToolResult, type ToolUse, type User } from './protocol';
import { TODO_TOOLS, Todos } from './todos';

const TASK_ENDS: Record<string, ToolCall['status']> = { completed: 'done', stopped: 'interrupted' };

type Events = Pick<ProviderEvents, 'tool' | 'notice'>;

interface Open {
  call: ToolUse;
  card: Card;
  /** It was denied, and its result is only what the model is told of that. */
  denied?: true;
  /** Its subagent's end, which may come before the result that says that it has started. */
  ended?: Partial<ToolCall>;
}

export class Calls {
  readonly #open = new Map<string, Open>();
  /** Calls that have returned while their work goes on. */
  readonly #background = new Map<string, 'subagent' | 'job'>();
  readonly #todos = new Todos();
  /** A list is built by many calls in a row, which share one card. */
  #planKey: string | undefined;

  constructor(
    private readonly cwd: string,
    private readonly events: Events,
  ) {}

  start(call: ToolUse): void {
    if (this.#open.has(call.id)) return;
    const card = cardOf(call, this.cwd);
    this.#open.set(call.id, { call, card });
    if (TODO_TOOLS.includes(call.name)) return;
    this.movedOn();
    this.events.tool(call.id, { name: call.name, status: 'running', ...card });
  }

  change(id: string, changes: CardChanges): void {
    const open = this.#open.get(id);
    if (!open) return;
    if (changes.status === 'denied') open.denied = true;
    this.events.tool(id, changes);
  }

  finish({ message, tool_use_result, tool_result_meta }: User, interrupting: boolean): void {
    for (const block of message.content.filter(({ type }) => type === 'tool_result')) {
      const result = ToolResult.parse(block);
      const id = result.tool_use_id;
      const open = this.#open.get(id);
      this.#open.delete(id);
      if (!open || open.denied) continue;
      const { decision } = tool_result_meta.find((meta) => meta.id === id)?.permission_decision ?? {};
      if (TODO_TOOLS.includes(open.call.name)) this.#plan(open, result, tool_use_result);
      else if (result.is_error && interrupting) this.events.tool(id, { status: 'interrupted' });
      else if (result.is_error && decision === 'reject')
        this.events.tool(id, { status: 'denied', output: outputOf(result) });
      else this.#returned(open, result, tool_use_result);
    }
  }

  taskEnded({ tool_use_id, status, summary }: Task): void {
    const id = tool_use_id ?? '';
    const ended = { status: lookUp(TASK_ENDS, status ?? '') ?? 'failed', output: summary ?? undefined };
    const open = this.#open.get(id);
    const kind = this.#background.get(id);
    this.#background.delete(id);
    if (open) open.ended = ended;
    if (kind === 'subagent') this.events.tool(id, ended);
    // It explains the turn that follows, which may be far below the job's card.
    if (kind === 'job' && summary) this.events.notice(status === 'stopped' ? `Stopped: ${summary}` : summary);
  }

  /** Something else has been added to the transcript. */
  movedOn(): void {
    this.#planKey = undefined;
  }

  cleared(): void {
    this.#todos.clear();
  }

  turnEnded(): void {
    for (const [id, { call, denied }] of this.#open)
      if (!denied && !TODO_TOOLS.includes(call.name)) this.events.tool(id, { status: 'interrupted' });
    this.#open.clear();
    this.movedOn();
  }

  #returned({ call, card, ended }: Open, result: ToolResult, details: Fields): void {
    if (card.kind === 'delegate' && details.isAsync) {
      if (ended) this.events.tool(call.id, ended);
      else this.#background.set(call.id, 'subagent');
      return;
    }
    if (details.backgroundTaskId || details.taskId) this.#background.set(call.id, 'job');
    this.events.tool(call.id, outcomeOf(call, card, result, details));
  }

  #plan({ call }: Open, result: ToolResult, details: Fields): void {
    const card = { name: call.name, kind: 'plan', title: 'Plan' } as const;
    if (result.is_error)
      return this.events.tool(call.id, { ...card, status: 'failed', output: outputOf(result) });
    const plan = this.#todos.after(call, details);
    if (plan.length === 0 && !this.#planKey) return;
    this.#planKey ??= call.id;
    this.events.tool(this.#planKey, { ...card, status: 'done', plan });
  }
}
