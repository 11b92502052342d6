// Keeps a shell's command marks with its stored screen, so that they outlast a restart, a Reopen and a fresh shell.
// No command's text is stored here. That is looked up in the history, which masks and erases it.
import { z } from 'zod';
import { Actor } from '@shared/actor';
import { parseJson } from '@shared/json';
import { WriteBehind } from '../../storage/write-behind';
import { type Command, promptLine, releaseMarks, UNKNOWN_TEXT } from '../../terminal/commands/command';
import type { Annotator } from '../../terminal/output/snapshot-note';
import type { Shell } from '../../terminal/shells/shell';

/** As many as a shell keeps of its own. */
const MARKS_KEPT = 300;
/** The most marks that a crash can lose. Saving takes a snapshot, which is too costly to follow every command. */
const SAVE_MS = 30_000;
/** Offsets that no log has. */
const NOT_IN_LOG = { start: -1, end: 0 };

/** Stored as JSON, so its fields are part of the format. */
const Note = z.object({
  /** Whose log the offsets are in. A drawer's next shell has another. */
  shell: z.string(),
  marks: z.array(
    z.object({
      id: z.int(),
      startedMs: z.number(),
      by: Actor,
      /** Of its prompt, from the screen's top row. */
      line: z.int(),
      start: z.int(),
      end: z.int(),
      exitCode: z.int().optional(),
      durationMs: z.number().optional(),
    }),
  ),
});

export interface CommandIds {
  idOf(command: Command): number;
  /** Gives each command the id and text of its record, if the history still has that. */
  recognise(commands: ReadonlyMap<number, Command>): void;
}

export class LastingMarks implements Annotator {
  /** The commands from before this `Shell` started, oldest first. */
  #earlier: Command[] = [];

  constructor(
    private readonly shell: Shell,
    private readonly ids: CommandIds,
  ) {
    const writer = new WriteBehind(SAVE_MS, () => shell.output.saveUnlessFlooding());
    shell.commands.resumed.on((command) => this.#handOver(command));
    shell.commands.finished.on(() => {
      this.#earlier
        .splice(0, this.#earlier.length + shell.commands.recent.length - MARKS_KEPT)
        .forEach(releaseMarks);
      if (shell.running) writer.soon();
    });
    shell.stopped.on(() => writer.cancel());
  }

  /** Oldest first. */
  get commands(): Command[] {
    return [...this.#earlier, ...this.shell.commands.recent];
  }

  write(): string {
    const { id: shell, output } = this.shell;
    const marks = this.commands.flatMap((command) => {
      const { startedMs, by, start, end = output.log.end, result } = command;
      const line = promptLine(command);
      const { exitCode, durationMs } = result ?? {};
      return line === undefined
        ? []
        : { id: this.ids.idOf(command), startedMs, by, line, start, end, exitCode, durationMs };
    });
    return marks.length > 0 ? JSON.stringify({ shell, marks } satisfies z.infer<typeof Note>) : '';
  }

  read(text: string): void {
    // A note that the disk has garbled costs the marks and nothing else.
    const note = Note.safeParse(parseJson(text)).data;
    const { id: shell, output } = this.shell;
    const commands = new Map<number, Command>();
    for (const { id, startedMs, by, line, start, end, exitCode, durationMs } of note?.marks ?? []) {
      const prompt = output.screen.mark(line);
      commands.set(id, {
        text: UNKNOWN_TEXT,
        by,
        deviceName: undefined,
        cwd: '',
        startedMs,
        ...(note?.shell === shell && end <= output.log.end ? { start, end } : NOT_IN_LOG),
        marks: { prompt, output: prompt },
        result: { exitCode, durationMs, cwd: '' },
      });
    }
    this.ids.recognise(commands);
    this.#earlier = [...commands.values()];
  }

  forget(): void {
    this.#earlier.splice(0).forEach(releaseMarks);
  }

  /** A durable shell's command that is still running is the shell's own again. */
  #handOver(command: Command): void {
    if (this.#earlier.at(-1)?.startedMs === command.startedMs)
      command.marks.prompt = this.#earlier.pop()?.marks.prompt;
  }
}
