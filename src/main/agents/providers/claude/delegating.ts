// Whether subagents keep the pane busy. The last one's end starts a turn, so the pane is not done until that is over.
import type { Task } from './protocol';

const AGENT_TASKS = ['local_agent', 'local_workflow'];

export class Delegating {
  readonly #tell: (busy: boolean) => void;
  readonly #working = new Set<string>();
  /** Nothing more is about to happen, as far as the CLI has said. */
  #idle = true;

  constructor(tell: (busy: boolean) => void) {
    this.#tell = tell;
  }

  started({ task_id, task_type }: Task): void {
    if (!AGENT_TASKS.includes(task_type ?? '')) return;
    this.#working.add(task_id);
    this.#tell(true);
  }

  ended({ task_id }: Task): void {
    if (this.#working.delete(task_id) && this.#idle) this.release();
  }

  stateIs(state: unknown): void {
    this.#idle = state === 'idle';
    if (this.#idle) this.release();
  }

  release(): void {
    if (this.#working.size === 0) this.#tell(false);
  }
}
