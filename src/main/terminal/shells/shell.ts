// One process on a terminal: its output, the gate before its input, and its size.
import type { Actor } from '@shared/actor';
import type { Refusal } from '@shared/api/shells';
import { LOCAL, type Remote } from '@shared/connection';
import type { ShellId } from '@shared/ids';
import { TITLE_CHARS } from '@shared/limits';
import { Signal } from '@shared/signal';
import { sameSize, type Size } from '@shared/size';
import type { ShellState } from '@shared/state';
import { LEAVE_MODES } from '@shared/terminal/emulation';
import type { Sight } from '@system/processes/sight';
import { isPowerShell } from '@system/programs';
import { Commands } from '../commands/commands';
import { removeCommandFile } from '../hooks/command-file';
import type { Integration } from '../hooks/inject';
import { asTypedLines, commandFileText } from '../hooks/sending';
import { Gate, inputKind } from '../input/gate';
import { Sizing } from '../input/sizing';
import { type Author, signatureOf, type Typist } from '../input/typist';
import type { Past } from '../output/checkpoint';
import { Intake } from '../output/intake';
import { Output } from '../output/output';
import { Framer } from '../screen/framer';
import type { ScreenOptions } from '../screen/screen';
import { type Durability, notice, type Transport } from '../transport';
import { DurableAnswers } from './durable-answers';
import type { ShellOptions, ShellProcess } from './shell-options';

export class Shell {
  readonly id: ShellId;
  /** Where it runs, unless that is this machine. Its `pid` and `device` are then those of the local tool. */
  readonly remote: Remote | undefined;
  readonly output: Output;
  readonly commands: Commands;
  readonly sizing = new Sizing((size) => this.#resize(size));
  /** Something in `state`, or the title, is different. */
  readonly changed = new Signal();
  /** The process printed something. */
  readonly printed = new Signal();
  /** Someone's keys were accepted. */
  readonly typed = new Signal<{ by: Actor; text: string }>();
  /** It has exited or been disposed of. */
  readonly stopped = new Signal();
  readonly exited = new Signal<number>();
  /** It has been disposed of, so its output can no longer be read. */
  readonly gone = new Signal();
  /** What the program last called itself. */
  title = '';
  #integration: Integration | undefined;
  readonly #gate = new Gate(() => performance.now());
  readonly #framer = new Framer();
  readonly #intake = new Intake({
    transport: () => this.#transport,
    size: () => this.output.size,
    take: (bytes) => this.#receive(this.#framer.push(bytes)),
  });
  readonly #durableAnswers = new DurableAnswers(this, (text) =>
    this.#transport.input.write(Buffer.from(text)),
  );
  #transport: Transport;
  /** Counts its processes, so that one which has been replaced is no longer heard. */
  #process = 0;
  #rescue: ((code: number) => boolean) | undefined;
  #standIn: string | null;
  #leaseTimer: NodeJS.Timeout | undefined;
  #agentJoined = false;
  #disposed = false;

  constructor(private readonly options: ShellOptions) {
    this.id = options.id;
    this.remote = options.remote;
    this.#integration = options.integration;
    this.#standIn = options.standIn ?? null;
    this.#transport = this.#connect(options);
    const { id, store, readers, size, scrollback } = options;
    const screen: ScreenOptions = {
      size,
      scrollback,
      conpty: options.windows && !this.durability,
      appearance: () => options.appearance(),
      // Answers to queries pass no gate. A durable shell's server has answered most of them already.
      reply: (text) => {
        this.commands.noteReply();
        if (this.durability) this.#durableAnswers.offer(text);
        else this.#transport.input.write(Buffer.from(text));
      },
    };
    const setPaused = (paused: boolean): void => this.#intake.setPaused(paused);
    this.output = new Output(id, store, screen, readers && { ...readers, setPaused });
    // A PTY is made with no size in pixels.
    if (this.device && !this.durability) this.#transport.resize(size, options.appearance().cell);
    this.commands = new Commands(this.output, options.integration, options.cwd);
    this.commands.identified.on(() => this.changed.emit());
    this.commands.wanted.on((command) => this.#deliver(command));
    // No `changed`: titles can change many times a second, so those who show them listen to the screen.
    this.output.screen.onTitle((title) => (this.title = title.slice(0, TITLE_CHARS).toWellFormed()));
  }

  get program(): string {
    return this.#integration?.found?.program ?? this.options.program;
  }

  get integration(): Integration | undefined {
    return this.#integration?.found?.hooked === false ? undefined : this.#integration;
  }

  /** The shell has yet to reach a marked prompt, and another process takes its place if it never does. */
  get onTrial(): boolean {
    return (
      this.#rescue !== undefined && this.running && this.commands.phase === 'starting' && !!this.integration
    );
  }

  get running(): boolean {
    return this.output.exitCode === undefined && !this.#disposed;
  }

  /** Something other than its own marked prompt has the terminal. */
  get unprompted(): boolean {
    return this.running && (this.commands.phase === 'running' || this.commands.phase === 'starting');
  }

  /** Absent once the shell has ended, when the number may be another process's. */
  get pid(): number | undefined {
    return this.running ? this.#transport.pid : undefined;
  }

  /** The terminal device, where the platform has one. */
  get device(): string | undefined {
    return this.#transport.device;
  }

  get durability(): Durability | undefined {
    return this.#transport.durability;
  }

  /** How much of what the transport gave is still waiting for its turn, or for the rest of its character or sequence. */
  get heldBytes(): number {
    return this.#intake.lag + this.#framer.heldBytes;
  }

  /** The output that is being parsed was printed while Tandem was away. */
  get late(): boolean {
    return this.#intake.late;
  }

  /** What it printed while Tandem was away has not all been read, so it may no longer be where it seems to be. */
  get catchingUp(): boolean {
    return this.durability?.late === true || this.#intake.holdsLate;
  }

  /** Why the gate would refuse an agent now. */
  get agentRefusal(): ReturnType<Gate['agentRefusal']> {
    return this.#gate.agentRefusal();
  }

  get state(): ShellState {
    return {
      id: this.id,
      generation: this.options.generation,
      program: this.program,
      standIn: this.#standIn,
      connection: this.remote?.name ?? LOCAL,
      exitCode: this.output.exitCode ?? null,
      connecting: this.#transport.connecting ?? false,
      disconnected: this.#transport.disconnected ?? null,
      leased: this.#gate.leased,
      takenOver: this.#gate.takenOver,
      agentJoined: this.#agentJoined,
      guards: this.options.guards,
    };
  }

  get past(): Past {
    return this.output.past;
  }

  /** Which process has the terminal, and what it waits for. */
  look(quietMs: number): Promise<Sight> {
    return this.options.look(this, quietMs);
  }

  /** If the process exits while `onTrial`, `rescue` may replace it, and says whether it did. */
  beginTrial(rescue: (code: number) => boolean): void {
    this.#rescue = rescue;
  }

  /** Hangs up on a process that never reached its prompt, and starts another on the same screen. */
  replaceProcess(next: ShellProcess): void {
    const previous = this.#transport;
    this.#transport = this.#connect(next);
    previous.close();
    this.#intake.clear();
    this.#framer.flush();
    this.#rescue = undefined;
    this.#integration = next.integration;
    this.commands.follow(next.integration);
    this.output.write(Buffer.from(LEAVE_MODES));
    this.changed.emit();
  }

  setStandIn(text: string | null): void {
    this.#standIn = text;
    if (text) this.output.write(notice(text.replace(/\.$/, '')));
    this.changed.emit();
  }

  /** Typing as the person. Gives the reason if nothing was written. */
  type(text: string, by: Typist = 'human', encoding: 'utf8' | 'latin1' = 'utf8'): Refusal | undefined {
    if (!this.running) return 'not_running';
    if (text === '') return undefined;
    return (
      this.#changingLease(() => this.#gate.admitPerson(inputKind(text))) ??
      this.#writeKeys(text, by, encoding)
    );
  }

  /** Types a command at the prompt as the person, in place of anything that was there. */
  enter(command: string, by: Typist = 'human'): Refusal | undefined {
    const killLine = isPowerShell(this.program) || this.program === 'cmd' ? '' : '\x05\x15';
    const text =
      this.running && this.output.screen.modes.bracketedPaste ? `\x1b[200~${command}\x1b[201~` : command;
    return this.type(`${killLine}${text}\r`, by);
  }

  writeAsAgent(text: string): Refusal | undefined {
    return this.#admitAgent() ?? this.#writeKeys(text, 'agent', 'utf8');
  }

  /** Types the line that makes the shell fetch `command`, which is what will be shown in its place. */
  sendCommand(line: string, command: string, by: Author): Refusal | undefined {
    const refusal = this.#admitAgent() ?? this.#write(line, 'utf8');
    if (!refusal) this.commands.beginSending(command, by);
    return refusal;
  }

  /** Presses a key for Tandem's own ends. It changes nothing that anyone typed, so it passes the gate but takes no lease. */
  pressPrivateKey(key: string): Refusal | undefined {
    return this.running ? (this.#gate.agentRefusal() ?? this.#write(key, 'utf8')) : 'not_running';
  }

  resizeAsAgent(size: Size): Refusal | undefined {
    if (this.running && !this.#gate.takenOver && this.sizing.byView) return 'sized_by_view';
    const refusal = this.#admitAgent();
    if (!refusal) this.sizing.request(size);
    return refusal;
  }

  noteAgentJoined(): void {
    if (this.#agentJoined) return;
    this.#agentJoined = true;
    this.changed.emit();
  }

  /** Whether a lease was held. */
  releaseLease(): boolean {
    return this.#changingLease(() => this.#gate.release());
  }

  setTakenOver(takenOver: boolean): void {
    this.#gate.setTakenOver(takenOver);
    this.changed.emit();
  }

  /**
   * Hangs up on the process and frees everything. Ending what the process started is the caller's part.
   * Only a durable shell can be left running.
   */
  dispose(leaveRunning = false): void {
    if (this.#disposed) return;
    if (leaveRunning) this.#intake.flush();
    this.#intake.clear();
    this.#disposed = true;
    clearTimeout(this.#leaseTimer);
    if (leaveRunning) this.durability?.detach();
    else this.commands.end();
    this.stopped.emit();
    this.#transport.close();
    this.output.dispose();
    this.removeCommandFile();
    this.gone.emit();
  }

  removeCommandFile(): void {
    removeCommandFile(this.integration);
  }

  #connect(source: ShellProcess): Transport {
    const process = this.#process + 1;
    const transport = source.connect({
      bytes: (chunk) => process === this.#process && this.#intake.push(chunk),
      exit: (code) => process === this.#process && this.#intake.whenEmpty(() => this.#exit(code)),
      changed: () => {
        if (!this.catchingUp) this.commands.caughtUp();
        this.changed.emit();
      },
    });
    this.#process = process;
    return transport;
  }

  /** The rest of a line that has passed the gate. A shell that waits for a command in vain is interrupted. */
  #deliver(command: string | undefined): void {
    const dialect = this.integration?.dialect ?? 'sh';
    const lines = command === undefined ? undefined : asTypedLines(commandFileText(dialect, command));
    if (!lines || !this.#transport.input.write(Buffer.from(lines))) this.#write('\x03', 'utf8');
  }

  #admitAgent(): Refusal | undefined {
    if (!this.running) return 'not_running';
    this.noteAgentJoined();
    return this.#changingLease(() => this.#gate.admitAgent());
  }

  #changingLease<T>(change: () => T): T {
    const announced = this.#leaseTimer !== undefined;
    const result = change();
    this.#watchLease(announced);
    return result;
  }

  #watchLease(announced: boolean): void {
    const left = this.#gate.leaseLeftMs;
    clearTimeout(this.#leaseTimer);
    this.#leaseTimer = left > 0 ? setTimeout(() => this.#watchLease(true), left) : undefined;
    if (announced !== left > 0) this.changed.emit();
  }

  #writeKeys(text: string, by: Author, encoding: BufferEncoding): Refusal | undefined {
    const refusal = this.#write(text, encoding);
    const kind = inputKind(text);
    if (refusal || text === '' || kind === 'focus' || kind === 'mouse') return refusal;
    this.output.expectEcho();
    this.commands.noteInput(text, by);
    this.typed.emit({ by: signatureOf(by).by, text });
    return undefined;
  }

  #write(text: string, encoding: BufferEncoding): Refusal | undefined {
    if (this.#transport.disconnected) return 'disconnected';
    if (inputKind(text) === 'interrupt') this.#transport.input.discard();
    return this.#transport.input.write(Buffer.from(text, encoding)) ? undefined : 'input_full';
  }

  #resize(size: Size): void {
    if (this.#disposed || sameSize(size, this.output.size)) return;
    this.output.resize(size);
    this.#transport.resize(size, this.options.appearance().cell);
  }

  #receive(bytes: Buffer): void {
    if (this.#disposed || bytes.length === 0) return;
    this.commands.receive(bytes, this.late);
    if (this.late && !this.catchingUp) this.commands.caughtUp();
    if (this.durability) this.#durableAnswers.follow(bytes);
    this.printed.emit();
  }

  #exit(code: number): void {
    if (this.#disposed) return;
    this.#receive(this.#framer.flush());
    if (this.onTrial && this.#rescue?.(code)) return;
    this.commands.end();
    this.output.end(code);
    this.releaseLease();
    this.changed.emit();
    this.stopped.emit();
    this.exited.emit(code);
  }
}
