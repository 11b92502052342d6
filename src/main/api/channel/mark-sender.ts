// Tells a view where its shell's commands are. A row means the same to both only when the view has had exactly the
// screen's bytes, so marks wait for the feed to catch up. From there the view follows them through scrolling itself.
import type { CommandMark } from '@shared/channel';
import type { Unsubscribe } from '@shared/signal';
import { type Command, promptLine } from '../../terminal/commands/command';
import type { Commands } from '../../terminal/commands/commands';

/** Too short to see, and it makes one message of an agent's burst of quick commands. */
const MARKS_INTERVAL_MS = 40;
/** As much of a command as a tooltip can show. */
const LABEL_CHARS = 200;

export interface MarkSenderOptions {
  /** The commands that have marks, oldest first. */
  marked(): Command[];
  idOf(command: Command): number;
  send(marks: CommandMark[]): void;
  /** Asks the feed to catch up. */
  pump(): void;
}

export class MarkSender {
  readonly #subscriptions: Unsubscribe[];
  #timer: NodeJS.Timeout | undefined;
  #due = false;
  #viewHasMarks = false;

  constructor(
    commands: Commands,
    private readonly options: MarkSenderOptions,
  ) {
    const sendSoon = (): void => {
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        this.#due = true;
        options.pump();
      }, MARKS_INTERVAL_MS);
    };
    this.#subscriptions = [
      commands.started.on(sendSoon),
      commands.finished.on(sendSoon),
      commands.changed.on(sendSoon),
    ];
  }

  /** The view's rows have been replaced or reflowed, so the places that it knows are no good. */
  noteRepaint(): void {
    this.#due = true;
  }

  /** Call it only when the feed has caught up. */
  sendIfDue(): void {
    if (!this.#due) return;
    this.#due = false;
    const marks = this.options.marked().flatMap((command) => this.#markOf(command) ?? []);
    if (marks.length > 0 || this.#viewHasMarks) this.options.send(marks);
    this.#viewHasMarks = marks.length > 0;
  }

  dispose(): void {
    clearTimeout(this.#timer);
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }

  #markOf(command: Command): CommandMark | undefined {
    const { text, by, result } = command;
    const line = promptLine(command);
    if (line === undefined) return undefined;
    return {
      id: this.options.idOf(command),
      line,
      label: text.trim().slice(0, LABEL_CHARS).toWellFormed(),
      by,
      running: !result,
      exit_code: result?.exitCode ?? null,
      duration_ms: result?.durationMs ?? null,
    };
  }
}
