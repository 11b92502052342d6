// Waits on a shared shell until a condition holds, and reports the state that the shell is then in.
import type { ParsedInput } from '@shared/api';
import type { RunResult, RunState } from '@shared/api/commands';
import { nextSignal } from '@system/next-signal';
import { foregroundProcess } from '@system/processes/inspect';
import type { System } from '@system/system';
import type { Command } from '../commands/command';
import type { Shell } from '../shells/shell';
import type { Attention } from './attention';
import { commandText, type Stretch } from './command-text';
import { BACKGROUND, startingNote, subshellNote, withoutJobEnds } from './notes';
import { compilePattern, PatternSearch } from './pattern';
import { type Turns, unsettledMs } from './turns';

export type WaitRequest = Pick<ParsedInput<'ptyshell.wait'>, 'until' | 'pattern' | 'quiet_ms'>;

export interface WaiterOptions {
  system: System;
  shell: Shell;
  attention: Attention;
  turns: Turns;
  /** The last command, not counting those that Tandem runs for the person. */
  lastCommand: () => Command | undefined;
  /** Whether something in the background could print while this command ran. */
  hadBackgroundWriter(command: Command): boolean;
  /** Why `run` would be refused now. */
  obstacle(): Promise<RunState | undefined>;
}

/** Some conditions come true with time alone: a pause in typing, an Enter that did nothing. */
const RECHECK_MS = 100;

const STARTS_A_JOB = /(?<![&<>|])&(?![&>])/;

export class Waiter {
  /** The last question that an agent was told of. It is not told twice. */
  #reported = 0;
  #toldOfStandIn: string | null = null;
  /** Marks have been lost during this command, so output is counted from the last Enter. */
  #lostIn: { command: Command | undefined } | undefined;

  constructor(private readonly options: WaiterOptions) {
    options.attention.changed.on(() => {
      if (options.attention.question?.wanting === 'lost') this.#lostIn = { command: options.lastCommand() };
    });
  }

  async wait(
    request: WaitRequest,
    deadline: number,
    abort: AbortSignal,
    command?: Command,
  ): Promise<RunResult> {
    const { shell, attention, turns } = this.options;
    const search =
      request.until === 'pattern'
        ? new PatternSearch(shell.output, compilePattern(request.pattern))
        : undefined;
    let stirs = 0;
    const cleanUp = [attention.watch(), turns.stirred.on(() => stirs++)];
    try {
      for (;;) {
        const seen = stirs;
        // Taken before the search, which must then cover all that was printed before the end.
        const outcome = this.#outcome(request, command);
        const found = search && (await this.#search(search));
        if (found === 'matched') return await this.result('matched');
        const state = request.until === 'ready' && !outcome ? await this.#readiness() : outcome;
        const left = abort.aborted ? 0 : deadline - performance.now();
        if (state && (found !== 'more' || left <= 0)) return await this.result(state, command);
        if (left <= 0) return await this.result(await this.#stateAtTimeout(request, command), command);
        const timed = request.until === 'ready' || request.until === 'quiet' || unsettledMs(shell) > 0;
        if (found !== 'more' && seen === stirs)
          await nextSignal([turns.stirred], timed ? Math.min(left, RECHECK_MS) : left, abort);
      }
    } finally {
      for (const undo of cleanUp) undo();
    }
  }

  /** For a state in which nothing was typed. */
  async refusal(state: RunState): Promise<RunResult> {
    const { shell, attention } = this.options;
    const starting = state === 'busy' && shell.commands.phase === 'starting' && !shell.state.disconnected;
    const asked =
      attention.question && (attention.question.prompt || shell.output.screen.text().lines.findLast(Boolean));
    const exit_code = state === 'exited' ? shell.output.exitCode : undefined;
    return {
      state,
      shell_id: shell.id,
      output: '',
      truncated: false,
      exit_code,
      foreground: await this.#foreground(),
      notes: this.#notes([starting && startingNote(asked)]),
    };
  }

  async result(state: RunState, command = this.options.lastCommand()): Promise<RunResult> {
    const { shell, attention } = this.options;
    // Its pane has closed, and its log has gone with it.
    if (!shell.running && shell.output.exitCode === undefined) return this.refusal('exited');
    if (state === 'needs_input' || state === 'needs_secret') this.#reported = attention.question?.serial ?? 0;
    const { screen } = shell.output;
    const stretch = command?.result && state !== 'matched' ? command : this.#stretch();
    const ended = command?.result;
    const drawn = screen.modes.alternate && !ended ? screen.text().lines.join('\n').trimEnd() : '';
    const {
      output,
      truncated,
      notes = [],
    } = await commandText(shell.output, stretch ?? { start: shell.output.log.end });
    const own = command ? withoutJobEnds(output, command) : { output, notes: [] };
    const remarks = command && [
      ...own.notes,
      own.output !== '' && this.options.hadBackgroundWriter(command) && BACKGROUND,
      ended && subshellNote(shell.integration?.dialect, command),
    ];
    return {
      state,
      shell_id: shell.id,
      output: [own.output, drawn].filter(Boolean).join('\n'),
      truncated,
      notes: this.#notes([...notes, ...(remarks ?? [])]),
      offset: stretch?.start,
      exit_code: state === 'exited' ? shell.output.exitCode : ended?.exitCode,
      cwd: ended?.cwd,
      duration_ms: ended?.durationMs,
      foreground: ended ? undefined : await this.#foreground(),
    };
  }

  /** The first result from a stand-in says that it is one. */
  #notes(remarks: (string | false | undefined)[]): string[] | undefined {
    const { standIn } = this.options.shell.state;
    const notes = [standIn !== this.#toldOfStandIn && standIn, ...remarks].filter(
      (note) => typeof note === 'string',
    );
    this.#toldOfStandIn = standIn;
    return notes.length > 0 ? notes : undefined;
  }

  async #foreground(): Promise<string | undefined> {
    const { system, shell } = this.options;
    const pid = shell.remote ? undefined : shell.pid;
    return pid && !shell.commands.editing ? (await foregroundProcess(system, pid))?.name : undefined;
  }

  /** The command has finished, and no other is about to start. */
  #over(command: Command | undefined): boolean {
    if (command) return command.result !== undefined;
    const { shell, lastCommand } = this.options;
    const { phase, sending } = shell.commands;
    if (unsettledMs(shell) > 0 || sending) return false;
    return lastCommand() ? lastCommand()?.result !== undefined : phase === 'prompt';
  }

  /** What to look at: from the start of the last command, and never its echo. */
  #stretch(): Stretch | undefined {
    const { shell, lastCommand } = this.options;
    const command = lastCommand();
    const { afterEnter, sending } = shell.commands;
    if (sending || unsettledMs(shell) > 0) return undefined;
    const lost =
      !shell.integration || (this.#lostIn?.command === command && this.#lostIn && !command?.result);
    if (lost) return afterEnter === undefined ? undefined : { start: afterEnter };
    if (!command) return shell.commands.keystrokes.serial === 0 ? { start: 0 } : undefined;
    // A job that the command left in the background prints after its end.
    const printedSince = command.result && STARTS_A_JOB.test(command.text);
    return printedSince ? { start: command.start, head: command.head } : command;
  }

  async #search(search: PatternSearch): Promise<'matched' | 'more' | 'none'> {
    const { shell } = this.options;
    const stretch = shell.running || shell.output.exitCode !== undefined ? this.#stretch() : undefined;
    return stretch ? search.step(stretch.start, stretch.end ?? shell.output.log.end) : 'none';
  }

  #outcome({ until, quiet_ms }: WaitRequest, command: Command | undefined): RunState | undefined {
    const { shell, attention, lastCommand } = this.options;
    if (!shell.running) return 'exited';
    const { question } = attention;
    const fresh = question && question.serial !== this.#reported;
    if (fresh && question.wanting === 'secret') return 'needs_secret';
    if (until === 'quiet') return attention.quietMs >= quiet_ms ? 'quiet' : undefined;
    if (until === 'exit' || until === 'ready') return undefined;
    if (this.#over(command)) {
      if (until === 'done') return (command ?? lastCommand()) ? 'done' : 'ready';
      // A pattern cannot come from a command that has ended, unless it left a job behind.
      return this.#stretch()?.end === undefined ? undefined : 'done';
    }
    if (until !== 'done') return undefined;
    if (question?.wanting === 'lost') return 'unintegrated';
    return fresh ? 'needs_input' : undefined;
  }

  async #readiness(): Promise<RunState | undefined> {
    const obstacle = await this.options.obstacle();
    return obstacle === undefined ? 'ready' : obstacle === 'unintegrated' ? obstacle : undefined;
  }

  async #stateAtTimeout({ until }: WaitRequest, command: Command | undefined): Promise<RunState> {
    const obstacle = until === 'ready' ? await this.options.obstacle() : undefined;
    if (obstacle && obstacle !== 'busy') return obstacle;
    if (this.options.attention.question?.wanting === 'lost') return 'unintegrated';
    return until !== 'exit' && this.#over(command) && this.options.lastCommand() ? 'done' : 'running';
  }
}
