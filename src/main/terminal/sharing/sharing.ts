// An agent's use of one shared shell: running commands, typing, waiting, and handing a password prompt to the person.
import type { RunResult, RunState } from '@shared/api/commands';
import type { Refusal } from '@shared/api/shells';
import { RequestError } from '@shared/errors';
import { KIB, TYPING_MS } from '@shared/limits';
import { Signal, type Unsubscribe } from '@shared/signal';
import type { SharingState } from '@shared/state';
import { nextSignal } from '@system/next-signal';
import { readStat } from '@system/processes/linux';
import { TerminalWriters } from '@system/processes/writers';
import type { System } from '@system/system';
import type { Command } from '../commands/command';
import { writeCommandFile } from '../hooks/command-file';
import { loadingLine } from '../hooks/sending';
import type { Author, Typist } from '../input/typist';
import { sendAgentInput } from '../shells/agent-input';
import type { Occupant } from '../shells/diagnosis';
import type { Shell } from '../shells/shell';
import { Attention } from './attention';
import { hadRunningJobs } from './notes';
import { SecretCheck } from './secret-check';
import { type Obstacle, Turns } from './turns';
import { Waiter, type WaitRequest } from './wait';

/** The shell fetches a command within milliseconds. After this long it is not going to. */
const START_MS = 10_000;
/** An agent that has not tried again for this long is no longer waiting. */
const WAITING_MS = 120_000;
/** The longest command that can be typed through a terminal within `START_MS`, on a poor connection. */
export const TYPED_COMMAND_BYTES = 256 * KIB;
/** Time for Ctrl+C to cross a poor connection, and for the shell's answer to come back. */
const INTERRUPT_MS = 3000;
const END_SUDO = 'sudo -k';

export class Sharing {
  /** Something in `state` is different. */
  readonly changed = new Signal();
  /** A password prompt has appeared, which only the person can answer. */
  readonly secretWanted = new Signal();
  changedMs = 0;
  readonly #attention: Attention;
  readonly #secretCheck: SecretCheck;
  readonly #turns: Turns;
  readonly #waiter: Waiter;
  /** Only where the system shows who can print to this terminal. Elsewhere the shell's own list of jobs must do. */
  readonly #writers: TerminalWriters | undefined;
  readonly #hadWriters = new WeakSet<Command>();
  #surprise: string | undefined;
  #runInFlight = false;
  #keysAtLastSend: number | undefined;
  #keptWaiting: { by: 'draft' | 'take_over'; timer: NodeJS.Timeout } | undefined;
  #endingSudo = false;

  constructor(
    system: System,
    private readonly shell: Shell,
    occupant: Occupant = 'shell',
  ) {
    this.#writers =
      system.os === 'linux' && !shell.remote && !shell.durability ? new TerminalWriters() : undefined;
    this.changed.on(() => (this.changedMs = Date.now()));
    const attention = (this.#attention = new Attention(shell, occupant));
    this.#secretCheck = new SecretCheck(shell, attention);
    this.#secretCheck.changed.on(() => this.changed.emit());
    const turns = (this.#turns = new Turns(shell, attention));
    const lastCommand = (): Command | undefined =>
      shell.commands.recent.findLast(({ text, by }) => text !== END_SUDO || by === 'agent');
    this.#waiter = new Waiter({
      system,
      shell,
      attention,
      turns,
      lastCommand,
      hadBackgroundWriter: (command) =>
        this.#writers ? this.#hadWriters.has(command) : hadRunningJobs(command),
      obstacle: () => this.#obstacle(),
    });

    attention.changed.on(() => {
      if (attention.question?.wanting === 'secret') {
        shell.releaseLease();
        this.secretWanted.emit();
      }
      this.changed.emit();
    });
    shell.commands.finished.on(() => void this.#endSudoSoon());
    shell.commands.changed.on(() => {
      const { phase } = shell.commands;
      if (this.#keptWaiting?.by === 'draft' && (phase === 'running' || phase === 'ending'))
        this.#noteRefusal(undefined);
    });
    shell.changed.on(() => {
      if (this.#keptWaiting?.by === 'take_over' && !shell.state.takenOver) this.#noteRefusal(undefined);
    });
    shell.stopped.on(() => this.#noteRefusal(undefined));
  }

  get state(): SharingState {
    const { question } = this.#attention;
    const program = this.shell.remote?.name ?? question?.foreground?.name ?? this.shell.program;
    return {
      secret:
        question?.wanting === 'secret'
          ? {
              prompt: question.serial,
              text: question.prompt.slice(-200),
              program,
              command: this.shell.commands.current?.text.trim().slice(0, 200) || null,
              sudo: program === 'sudo' || question.prompt.includes('[sudo]'),
            }
          : null,
      checkingSecret: this.#secretCheck.underWay,
      endingSudo: this.#endingSudo,
      unintegrated: question?.wanting === 'lost' ? (question.foreground?.name ?? this.shell.program) : null,
      agentKeptWaiting: this.#keptWaiting?.by ?? null,
    };
  }

  /** The next command is refused with this reason: what was meant for one folder may do harm in another. */
  refuseOnce(reason: string): void {
    this.#surprise = reason;
  }

  async run(text: string, timeoutMs: number, abort: AbortSignal): Promise<RunResult> {
    if (this.#runInFlight) return this.#waiter.refusal('busy');
    const surprise = this.#surprise;
    this.#surprise = undefined;
    if (surprise)
      throw new RequestError(409, `${surprise} The command did not run; send it again if you mean it there.`);
    const deadline = performance.now() + timeoutMs;
    this.#runInFlight = true;
    this.shell.noteAgentJoined();
    try {
      const started = await this.#turns.take(
        async () => (await this.#endSudo()) ?? this.#start(text, 'agent', deadline, abort),
      );
      this.#noteRefusal(typeof started === 'string' ? started : undefined);
      if (typeof started === 'string') return await this.#waiter.refusal(started);
      return await this.#waiter
        .wait({ until: 'done', quiet_ms: 0 }, deadline, abort, started)
        .finally(() => this.shell.releaseLease());
    } finally {
      this.#runInFlight = false;
    }
  }

  /** `partly` is set when the refusal came after some of it was typed. */
  async input(
    text: string,
    keys: readonly string[],
    check?: () => void,
  ): Promise<{ reason: Refusal; partly: boolean } | undefined> {
    const refused = await this.#turns.take(async () => {
      await this.#endSudo();
      return this.#turns.forKeys(() => sendAgentInput(this.shell, text, keys, check));
    });
    const outcome = refused === 'draft' ? ({ reason: refused, partly: false } as const) : refused;
    this.#noteRefusal(outcome?.reason);
    return outcome;
  }

  wait(request: WaitRequest, timeoutMs: number, abort: AbortSignal): Promise<RunResult> {
    return this.#waiter.wait(request, performance.now() + timeoutMs, abort);
  }

  /** Until the result is called, password prompts are noticed whoever ran the command. */
  watchForSecrets(): Unsubscribe {
    return this.#attention.watch();
  }

  /** Types a password only if its prompt is waiting at this very moment; a moment later it would be echoed. */
  async sendSecret(text: string, prompt: number | undefined, by: Typist): Promise<void> {
    const expected = prompt ?? this.#attention.question?.serial;
    const question = await this.#attention.confirm();
    if (question?.wanting !== 'secret' || question.serial !== (expected ?? question.serial)) {
      throw new RequestError(409, 'That password prompt is no longer waiting, so nothing was sent.');
    }
    this.shell.releaseLease();
    this.shell.type(`${text}\r`, by);
  }

  setEndingSudo(enabled: boolean): void {
    this.#endingSudo = enabled;
    this.changed.emit();
    if (!this.shell.commands.current) void this.#endSudoSoon();
  }

  async #obstacle(): Promise<RunState | undefined> {
    if (this.#runInFlight) return 'busy';
    const obstacle = await this.#turns.take(() => this.#turns.forCommand(() => undefined, 0));
    this.#noteRefusal(obstacle);
    return obstacle;
  }

  /** Gives the command once the shell has started it. */
  async #start(text: string, by: Author, deadline: number, abort?: AbortSignal): Promise<Command | Obstacle> {
    const shell = this.shell;
    const { commands } = shell;
    let before: Command | undefined;
    let writers: number[] = [];
    let keys = 0;
    const obstacle = await this.#turns.forCommand(
      () => {
        before = commands.last;
        keys = commands.keystrokes.serial;
        if (shell.pid && shell.device) writers = this.#writers?.find(shell.pid, shell.device) ?? [];
        this.#send(text, by);
      },
      deadline,
      abort,
    );
    if (obstacle) return obstacle;
    const giveUp = performance.now() + START_MS;
    const sent = (): Command | undefined =>
      commands.recent
        .slice(commands.recent.indexOf(before as Command) + 1)
        .find((command) => command.text === text);
    while (commands.sending && performance.now() < giveUp)
      await nextSignal([this.#turns.stirred], giveUp - performance.now());
    // The command may hold a secret, and a shell that wakes up late must not run what was given up on.
    // Removing it is also far quicker than emptying it, after which ext4 would force its next content to the disk.
    shell.removeCommandFile();
    // What is left of the loading line is cleared, unless the person has made it theirs by typing.
    const stuck = commands.sending && keys === commands.keystrokes.serial;
    const interrupted = stuck ? !shell.pressPrivateKey('\x03') : shell.remote && !commands.sending && !sent();
    commands.abandonSending();
    if (interrupted) await this.#awaitInterrupt();
    const command = sent();
    if (!command) shell.releaseLease();
    // A line editor's own helpers are gone by the time that the command starts.
    else if (writers.some((pid) => hadRunningJobs(command) || readStat(pid))) this.#hadWriters.add(command);
    return command ?? (shell.running ? (shell.agentRefusal ?? 'unintegrated') : 'exited');
  }

  /** Until the shell has heard Ctrl+C, it only seems to be at its prompt. */
  async #awaitInterrupt(): Promise<void> {
    const { commands, stopped } = this.shell;
    const heard = new Signal();
    const stop = commands.changed.on(() => commands.phase === 'ending' && heard.emit());
    if (this.shell.running && commands.phase !== 'ending') await nextSignal([heard, stopped], INTERRUPT_MS);
    stop();
  }

  #send(text: string, by: Author): void {
    const { integration, output, commands } = this.shell;
    if (!integration) return;
    const noFile = writeCommandFile(integration, text);
    if (noFile && Buffer.byteLength(text) > TYPED_COMMAND_BYTES)
      throw new RequestError(413, `command: ${noFile} it may have at most ${TYPED_COMMAND_BYTES / KIB} KiB.`);
    const typed = this.#keysAtLastSend !== commands.keystrokes.serial;
    this.#keysAtLastSend = commands.keystrokes.serial;
    this.shell.sendCommand(
      loadingLine(integration.dialect, commands.abilities, output.screen.modes.bracketedPaste, typed),
      text,
      by,
    );
  }

  /** Runs `sudo -k` if the person asked for that. Every agent's turn starts here, so that none can slip in first. */
  async #endSudo(): Promise<Obstacle | undefined> {
    if (!this.#endingSudo || this.shell.commands.current) return undefined;
    const started = await this.#start(END_SUDO, 'human', 0);
    if (typeof started === 'string') return started;
    this.setEndingSudo(false);
    if (!started.result) await nextSignal([this.shell.commands.finished], START_MS);
    this.shell.releaseLease();
    return undefined;
  }

  /** The person has often only just typed the password, and gets the same pause as from any agent. */
  async #endSudoSoon(): Promise<void> {
    while (this.#endingSudo && (await this.#turns.take(() => this.#endSudo())) === 'human_typing') {
      await nextSignal([this.shell.stopped], TYPING_MS);
    }
  }

  #noteRefusal(reason: string | undefined): void {
    if (reason === 'human_typing') return;
    const by = reason === 'draft' ? 'draft' : reason === 'human_in_control' ? 'take_over' : undefined;
    const before = this.#keptWaiting;
    clearTimeout(before?.timer);
    this.#keptWaiting = by && { by, timer: setTimeout(() => this.#noteRefusal(undefined), WAITING_MS) };
    if (before?.by !== by) this.changed.emit();
  }
}
