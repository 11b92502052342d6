// Claude Code's background commands, its subagents' included, pieced together from the messages that mention them.
import { z } from 'zod';
import type { Candidate } from '../../../workspace/jobs/marked';
import type { ProviderEvents } from '../adapter';
import type { Control } from './control';
import { type Fields, Task } from './protocol';

const Call = z.object({ id: z.string(), input: z.object({ command: z.string() }) });
const Blocks = z.object({ content: z.array(z.unknown()) });
const Result = z.object({ tool_use_id: z.string() });
const Backgrounded = z.object({ backgroundTaskId: z.string(), backgroundOutputPath: z.string().nullish() });
const CommandTask = Task.extend({
  description: z.string().nullish(),
  is_backgrounded: z.boolean().nullish(),
  output_file: z.string().nullish(),
  patch: z.object({ status: z.string().nullish(), is_backgrounded: z.boolean().nullish() }).nullish(),
});

const ENDINGS = ['completed', 'failed', 'killed', 'stopped'];

/** Claude Code quotes a command in its own way, and `ps` spells out a newline. */
const unquoted = (text: string): string => text.replaceAll(/\\012|['"\\\s]/g, '');

/** By the output file that is named after the task; failing that by its command, if only one group could be meant. */
function groupOf(id: string, command: string, groups: readonly Candidate[]): Candidate | undefined {
  const byFile = groups.find(({ prints }) => prints?.includes(`/${id}.output`));
  const byCommand = groups.filter(
    ({ script = '', prints }) =>
      !prints?.includes('.output') && unquoted(script).includes(`eval${unquoted(command)}`),
  );
  return byFile ?? (byCommand.length === 1 ? byCommand[0] : undefined);
}

export class Background {
  /** By tool call, until it has its result. */
  readonly #commands = new Map<string, string>();
  /** By task. A slow foreground command is a task too, and may be moved to the background later. */
  readonly #tasks = new Map<string, { command: string; title: string | undefined }>();

  constructor(
    private readonly control: Control,
    private readonly events: ProviderEvents,
  ) {}

  receive(message: Fields): void {
    if (message.type === 'system') return this.#system(message);
    if (message.type !== 'assistant' && message.type !== 'user') return;
    for (const block of Blocks.safeParse(message.message).data?.content ?? []) {
      const call = Call.safeParse(block).data;
      if (call) this.#commands.set(call.id, call.input.command);
      else this.#commands.delete(Result.safeParse(block).data?.tool_use_id ?? '');
    }
    const moved = Backgrounded.safeParse(message.tool_use_result).data;
    if (moved) this.#announce(moved.backgroundTaskId, moved.backgroundOutputPath);
  }

  #system(message: Fields): void {
    const task = CommandTask.safeParse(message).data;
    if (!task) return;
    const id = task.task_id;
    if (message.subtype === 'task_started' && task.task_type === 'local_bash') {
      const title = task.description ?? undefined;
      this.#tasks.set(id, { command: this.#commands.get(task.tool_use_id ?? '') ?? title ?? id, title });
    }
    if (message.subtype === 'task_notification' || ENDINGS.includes(task.patch?.status ?? '')) {
      this.#tasks.delete(id);
      const code = /exit code (\d{1,10})\)?$/.exec(task.summary ?? '')?.[1];
      const ended = { exitCode: code === undefined ? undefined : Number(code) };
      this.events.job?.({ id, file: task.output_file ?? undefined, ended });
    } else if (task.is_backgrounded || task.patch?.is_backgrounded) this.#announce(id, task.output_file);
  }

  #announce(id: string, file: string | null | undefined): void {
    const task = this.#tasks.get(id);
    this.events.job?.({
      id,
      file: file ?? undefined,
      started: task && {
        ...task,
        stop: () => this.control.stopTask(id),
        pick: (groups) => groupOf(id, task.command, groups),
      },
    });
  }
}
