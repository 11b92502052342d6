// What Claude Code's subagents say and do, which comes among the main agent's messages and is kept apart from them.
// They also keep the pane busy. The last one's end starts a turn, so the pane is not done until that is over.
import { lookUp } from '@shared/look-up';
import type { ProviderEvents, ProviderSetup, SubagentNews } from '../adapter';
import type { SubagentEnd } from '../subagent-source';
import { Calls } from './calls';
import type { Control } from './control';
import { type Assistant, type Fields, type Task, textIn, ToolUse, type User } from './protocol';

const ENDS: Record<string, SubagentEnd['state']> = { completed: 'finished', stopped: 'stopped' };

interface Subagent {
  /** The call that started it, if one did. */
  key: string;
  label: string;
  tell: (news: SubagentNews) => void;
  calls: Calls;
  /** What its last request met. */
  error?: string;
}

export class Subagents {
  /** By task, which is what their messages carry as `agent_id`. */
  readonly #working = new Map<string, Subagent>();
  /** The tasks that keep the pane busy, which include workflows. */
  readonly #busy = new Set<string>();
  /** Nothing more is about to happen, as far as the CLI has said. */
  #idle = true;
  #blocks = 0;

  constructor(
    private readonly setup: ProviderSetup,
    private readonly control: Control,
    private readonly events: ProviderEvents,
  ) {}

  working(agent: string | null | undefined): Pick<Subagent, 'calls' | 'label'> | undefined {
    return this.#working.get(agent ?? '');
  }

  started({ task_id, task_type, tool_use_id, description, prompt }: Task): void {
    if (task_type !== 'local_agent' && task_type !== 'local_workflow') return;
    this.#busy.add(task_id);
    this.events.delegating(true);
    if (task_type !== 'local_agent' || this.#working.has(task_id)) return;
    const key = tool_use_id ?? task_id;
    const tell = (news: SubagentNews): void => this.events.subagent(key, news);
    const calls = new Calls(this.setup.cwd, {
      tool: (...tool) => tell({ tool }),
      notice: (notice) => tell({ notice }),
    });
    this.#working.set(task_id, { key, label: textIn(description), tell, calls });
    tell({
      started: {
        label: textIn(description),
        prompt: textIn(prompt),
        stop: () => this.control.stopTask(task_id),
        messages: `${this.setup.name}'s subagents take no messages from you. Ask the main agent to pass one on.`,
      },
    });
  }

  assistant(line: Assistant): void {
    const subagent = this.#author(line);
    if (!subagent) return;
    const blocks = line.message.content as Fields[];
    subagent.error = line.error ? blocks.map(({ text }) => textIn(text)).join('\n') : undefined;
    if (line.error) return;
    for (const block of blocks) {
      if (block.type === 'tool_use') subagent.calls.start(ToolUse.parse(block));
      if (block.type !== 'text' && block.type !== 'thinking') continue;
      const kind = block.type === 'text' ? 'assistant' : 'thinking';
      subagent.calls.movedOn();
      subagent.tell({ text: [String(++this.#blocks), kind, textIn(block[block.type])] });
    }
  }

  user(line: User): void {
    this.#author(line)?.calls.finish(line, false);
  }

  /** The task may be a subagent, or a job or subagent that a subagent started. */
  taskEnded(task: Task): void {
    const subagent = this.#working.get(task.task_id);
    this.#working.delete(task.task_id);
    for (const { calls } of this.#working.values()) calls.taskEnded(task);
    const state = lookUp(ENDS, task.status ?? '') ?? 'failed';
    subagent?.tell({
      ended: { state, text: (state === 'failed' && subagent.error) || textIn(task.summary) },
    });
    if (this.#busy.delete(task.task_id) && this.#idle) this.release();
  }

  stateIs(state: unknown): void {
    this.#idle = state === 'idle';
    if (this.#idle) this.release();
  }

  release(): void {
    if (this.#busy.size === 0) this.events.delegating(false);
  }

  #author({ agent_id, parent_tool_use_id }: Assistant | User): Subagent | undefined {
    return (
      this.#working.get(agent_id ?? '') ??
      [...this.#working.values()].find(({ key }) => key === parent_tool_use_id)
    );
  }
}
