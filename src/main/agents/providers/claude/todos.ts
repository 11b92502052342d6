// The agent's to-do list. One tool rewrites it whole; others change a task at a time.
import { z } from 'zod';
import type { ToolCall } from '@shared/transcript';
import { type Fields, textIn, type ToolUse } from './protocol';

type Plan = NonNullable<ToolCall['plan']>;

const Progress = z.enum(['pending', 'in_progress', 'completed']);
const status = Progress.catch('pending');
const Written = z.array(z.object({ content: z.string(), status })).catch([]);
const Task = z.object({ id: z.string(), subject: z.string(), status });

export const TODO_TOOLS = ['TodoWrite', 'TaskCreate', 'TaskUpdate', 'TaskList', 'TaskGet'];

export class Todos {
  readonly #tasks = new Map<string, Plan[number]>();

  /** The whole list, after a call that succeeded. */
  after({ name, input }: ToolUse, details: Fields): Plan {
    if (name === 'TodoWrite')
      return Written.parse(input.todos).map((todo) => ({ text: todo.content, status: todo.status }));
    if (name === 'TaskList') this.#tasks.clear();
    if (name === 'TaskUpdate' && details.success !== false) this.#update(input);
    const listed = z.array(Task).safeParse(details.tasks ?? [details.task]).data ?? [];
    for (const task of listed) this.#tasks.set(task.id, { text: task.subject, status: task.status });
    return [...this.#tasks.values()];
  }

  clear(): void {
    this.#tasks.clear();
  }

  #update(input: Fields): void {
    const id = textIn(input.taskId);
    // A task from before a resume is known only by its number until it is listed.
    const known = this.#tasks.get(id) ?? { text: `Task ${id}`, status: 'pending' };
    if (input.status === 'deleted') this.#tasks.delete(id);
    else
      this.#tasks.set(id, {
        text: textIn(input.subject) || known.text,
        status: Progress.catch(known.status).parse(input.status),
      });
  }
}
