// Follows a shell from prompt to command and back, by the marks that its hooks print. All output passes through
// here on its way to the log, so each mark is seen at its exact offset and place on the screen.
import { KIB, MIB } from '@shared/limits';
import { Signal } from '@shared/signal';
import { LEAVE_MODES } from '@shared/terminal/emulation';
import { withDriveLetter } from '@system/paths';
import { dialectOf, type Integration } from '../hooks/inject';
import { type Abilities, type Mark, MarkReader } from '../hooks/marks';
import { TYPED } from '../hooks/sending';
import { type Author, signatureOf } from '../input/typist';
import type { Output } from '../output/output';
import type { ScreenMark } from '../screen/screen';
import { type Command, releaseMarks, UNKNOWN_TEXT } from './command';
import { Concealment } from './conceal';
import { Keystrokes, submits } from './keystrokes';
import type { Phase, Progress } from './progress';

/** Each has three marks that the screen moves at every scrolled line. */
const COMMANDS_KEPT = 300;
/** Enough raw output for the first 16 KiB of text, however colourful. */
export const HEAD_BYTES = 128 * KIB;
/** No echo is this long, so the shell is not doing what was asked and must be seen. */
const CONCEALED_BYTES = 256 * KIB;
/** The tallest prompts have a blank row and two or three of their own. */
const PROMPT_ROWS = 4;
const LINE_FEED = 0x0a;

export class Commands {
  readonly started = new Signal<Command>();
  /** A command that started under an earlier run of Tandem. The history fills in its text. */
  readonly resumed = new Signal<Command>();
  readonly finished = new Signal<Command>();
  /** A mark has arrived. */
  readonly changed = new Signal();
  /** The line editor's answer to the draft question: how long its line is. */
  readonly draftAnswered = new Signal<number>();
  /** A shell with no command file waits to be sent this command. There is none if it has been given up on. */
  readonly wanted = new Signal<string | undefined>();
  /** The start script has said which shell it starts. */
  readonly identified = new Signal();
  readonly keystrokes = new Keystrokes();
  /** Oldest first. */
  readonly recent: Command[] = [];
  phase: Phase = 'starting';
  abilities: Abilities = { starts: false, drafts: false };
  /** bash wipes its prompt to answer the draft question, and has not drawn it again yet. */
  redrawing = false;
  /** A program died without leaving the alternate screen, and the prompt was drawn there. */
  strandedOnAlternate = false;
  /** As the shell last reported it. */
  cwd: string;
  /** When Enter was typed at a prompt, until a mark shows what came of it. */
  submittedAt: number | undefined;
  /** Where output starts after the echo of the last Enter: all there is to go by once marks are lost. */
  afterEnter: number | undefined = 0;
  #integration: Integration | undefined;
  #reader: MarkReader | undefined;
  #submittedBy: Author = 'human';
  /** The line being edited: where it starts, where its latest part does, and the parts before that. */
  #line: { prompt?: ScreenMark; part?: ScreenMark; earlier: string[] } = { earlier: [] };
  #concealment: Concealment | undefined;
  /** Enter was typed between a command and the next prompt, so that prompt will act on it. */
  #typedAhead = false;
  #promptText = '';
  #status: number | undefined;
  #late = false;
  /** The last mark asked for a command while Tandem was away. */
  #stillWanted = false;

  constructor(
    private readonly output: Output,
    integration: Integration | undefined,
    cwd: string,
  ) {
    this.cwd = cwd;
    this.follow(integration);
  }

  /** From now on the marks are this shell's. Call it only before the first prompt. */
  follow(integration: Integration | undefined): void {
    this.#integration = integration;
    this.#reader = integration && new MarkReader(integration.nonce);
  }

  get last(): Command | undefined {
    return this.recent.at(-1);
  }

  get current(): Command | undefined {
    return this.last?.result ? undefined : this.last;
  }

  /** The line editor is reading a command. */
  get editing(): boolean {
    return this.phase === 'prompt' || this.phase === 'continuation';
  }

  /** An agent's command has been sent, and has not started yet. */
  get sending(): boolean {
    return this.#concealment !== undefined;
  }

  get progress(): Progress {
    const { phase, abilities, cwd, current, keystrokes } = this;
    return {
      phase,
      abilities,
      cwd,
      current: current && {
        by: current.by,
        deviceName: current.deviceName,
        cwd: current.cwd,
        startedMs: current.startedMs,
        start: current.start,
      },
      typed: keystrokes.typedBy.person && (abilities.drafts || keystrokes.pending > 0),
    };
  }

  /** Call it once the screen shows the log's end. */
  resume({ current, typed, ...progress }: Progress): void {
    Object.assign(this, progress);
    if (typed) this.keystrokes.note(' ', 'human', false);
    const here = this.output.screen.mark();
    if (!current) {
      this.#line = { prompt: here, part: here, earlier: [] };
      return;
    }
    const command: Command = { ...current, text: UNKNOWN_TEXT, marks: { prompt: undefined, output: here } };
    this.recent.push(command);
    this.resumed.emit(command);
  }

  /** `late` bytes were printed some unknown time ago. */
  receive(bytes: Buffer, late = false): void {
    this.#late = late;
    for (const part of this.#reader?.read(bytes) ?? [bytes]) {
      if (Buffer.isBuffer(part)) this.#print(part);
      else this.#note(part);
    }
  }

  /** All late output has been received. Only now is it known whether a command that it asked for ever came. */
  caughtUp(): void {
    if (!this.#stillWanted) return;
    this.#stillWanted = false;
    this.wanted.emit(undefined);
  }

  noteInput(text: string, by: Author): void {
    const spent = this.phase === 'running' && (by === 'agent' || this.output.screen.modes.alternate);
    this.keystrokes.note(text, signatureOf(by).by, spent);
    if (text.includes('\x03')) this.abandonSending();
    if (!submits(text)) return;
    if (!this.#concealment) this.#submittedBy = by;
    this.afterEnter = undefined;
    if (this.editing) this.submittedAt = performance.now();
    else this.#typedAhead = this.phase !== 'running';
  }

  /** The terminal has answered a query. A line editor reads the answers to its own, but `cat` does not. */
  noteReply(): void {
    if (this.phase === 'running') this.keystrokes.strays = true;
  }

  /** The line that fetches this command is about to be typed. */
  beginSending(command: string, by: Author): void {
    this.#submittedBy = by;
    this.#concealment = new Concealment(command);
  }

  abandonSending(): void {
    const hidden = this.#concealment?.abandon();
    this.#concealment = undefined;
    if (hidden) this.output.write(hidden);
  }

  /** The shell has exited, or is being closed. */
  end(): void {
    this.abandonSending();
    this.#endOutput();
    this.#finish(this.#status);
  }

  /** Drops all that is remembered of commands that have finished, and of the running one's output. */
  forget(): void {
    this.recent.splice(0, this.recent.length - (this.current ? 1 : 0)).forEach(releaseMarks);
    if (this.current) Object.assign(this.current, { head: undefined, start: this.output.log.end });
    this.changed.emit();
  }

  #print(bytes: Buffer): void {
    if (this.#concealment) {
      const shown = this.#integration?.windows ? bytes : this.#concealment.hide(bytes);
      this.output.write(shown);
      if (this.#concealment.bytesHidden > CONCEALED_BYTES) this.abandonSending();
      return;
    }
    const echoEnd = this.afterEnter === undefined ? bytes.indexOf(LINE_FEED) + 1 : 0;
    if (echoEnd > 0) {
      this.output.write(bytes.subarray(0, echoEnd));
      this.afterEnter = this.output.log.end;
      if (!this.abilities.starts && this.editing) this.#startTyped('');
    }
    this.output.write(bytes.subarray(echoEnd));
    const { current } = this;
    if (current && !current.head && this.output.log.end - current.start > MIB) {
      // An output that has left the log altogether is not read again.
      for (const old of this.recent) if ((old.end ?? Infinity) <= this.output.log.start) old.head = undefined;
      current.head = this.output.log.read(current.start, current.start + HEAD_BYTES);
    }
  }

  #note(mark: Mark): void {
    this.#stillWanted = mark.kind === 'want' && this.#late;
    switch (mark.kind) {
      case 'shell': {
        const { found, args } = mark;
        const dialect = dialectOf(found.program) ?? 'sh';
        if (this.#integration) Object.assign(this.#integration, { dialect, found, args: [args] });
        this.identified.emit();
        break;
      }
      case 'want':
        if (!this.#late) this.wanted.emit(this.#concealment?.command);
        break;
      case 'hello':
        this.abilities = mark.abilities;
        break;
      case 'draft':
        this.redrawing = this.#integration?.dialect === 'bash';
        this.draftAnswered.emit(mark.length);
        break;
      case 'output-end':
        if (this.phase === 'running') this.#endOutput();
        break;
      case 'start':
        if (this.editing && !this.#concealment) this.#startTyped(mark.command);
        break;
      case 'run':
        this.#startSent(mark.jobs);
        break;
      case 'editing':
        if (this.phase === 'starting' || this.phase === 'ending') this.#prompt(undefined, undefined);
        else if (this.editing && this.submittedAt !== undefined && !this.#concealment) this.#continue();
        break;
      case 'continuation':
        this.#continue();
        break;
      case 'end':
        this.abandonSending();
        // Before the first prompt no command has run.
        if (this.phase !== 'ending' && this.phase !== 'starting') this.#end(mark.status);
        this.#moveTo(mark.cwd);
        break;
      case 'prompt':
        this.redrawing = false;
        this.#prompt(mark.status, mark.cwd);
    }
    this.changed.emit();
  }

  #moveTo(cwd: string | undefined): void {
    if (cwd) this.cwd = this.#integration?.windows ? withDriveLetter(cwd) : cwd;
  }

  /** For a shell that does not say what it runs, the screen does: what stands between the prompt and the cursor. */
  #typedText(): string {
    const { part, earlier } = this.#line;
    return [...earlier, part ? this.output.screen.textFrom(part) : ''].join('\n');
  }

  #startTyped(reported: string): void {
    const text = reported || this.#typedText();
    const { current } = this;
    // Where Enter is taken for the start, a continued line has started already.
    if (current) Object.assign(current, { text, start: this.output.log.end });
    else if (text.trim() !== '' || this.abilities.starts) this.#start(text, this.#submittedBy);
    else return;
    this.phase = 'running';
    this.submittedAt = undefined;
  }

  #startSent(jobs: string): void {
    const concealment = this.#concealment;
    if (!concealment) return;
    this.#concealment = undefined;
    if (this.strandedOnAlternate) this.output.write(Buffer.from(LEAVE_MODES));
    if (this.#integration && !this.#integration.windows) {
      this.output.write(concealment.reveal(TYPED[this.#integration.dialect], this.#promptText));
    }
    this.#start(concealment.command, this.#submittedBy, jobs);
    this.afterEnter = this.output.log.end;
    this.phase = 'running';
  }

  #start(text: string, by: Author, jobs?: string): void {
    const marks = { prompt: this.#line.prompt, output: this.output.screen.mark() };
    const command: Command = {
      text,
      ...signatureOf(by),
      cwd: this.cwd,
      startedMs: Date.now(),
      start: this.output.log.end,
      marks,
      jobs,
    };
    this.#status = undefined;
    this.recent.push(command);
    this.recent.splice(0, this.recent.length - COMMANDS_KEPT).forEach(releaseMarks);
    this.started.emit(command);
  }

  #continue(): void {
    if (this.phase === 'running' && this.abilities.starts) return;
    const { prompt, part } = this.#line;
    // The line editor prints the mark again whenever it redraws.
    const advanced = this.phase !== 'continuation' || this.submittedAt !== undefined;
    const typed = this.#typedText();
    if (part !== prompt) part?.dispose();
    const earlier = advanced ? [typed.slice(0, Math.max(0, typed.lastIndexOf('\n')))] : this.#line.earlier;
    this.#line = { prompt, part: this.output.screen.mark(), earlier };
    this.phase = 'continuation';
    this.submittedAt = undefined;
  }

  #endOutput(): void {
    const { current } = this;
    if (!current) return;
    current.marks.end?.dispose();
    current.marks.end = this.output.screen.mark();
    current.end = this.output.log.end;
  }

  #end(status: number | undefined): void {
    // zsh has printed its end-of-line sign by now, and said before it where the output ended.
    if (this.#integration?.dialect !== 'zsh' || this.current?.end === undefined) this.#endOutput();
    // A full-screen program that was killed has not switched back, and would seem to be running for ever.
    if (this.current?.by === 'agent' && this.output.screen.modes.alternate)
      this.output.write(Buffer.from(LEAVE_MODES));
    this.#status = status;
    this.phase = 'ending';
    this.submittedAt = undefined;
  }

  #prompt(status: number | undefined, cwd: string | undefined): void {
    if (this.#concealment) return;
    // With no end before it, this is a prompt only if a line editor is reading. A command can print PS1 too.
    if (this.phase === 'running' && !this.output.screen.modes.bracketedPaste && cwd === undefined) return;
    if (cwd !== undefined) this.submittedAt = undefined;
    this.#moveTo(cwd);
    if (this.current?.end === undefined) this.#endOutput();
    const { prompt, part } = this.#line;
    if (part !== prompt) part?.dispose();
    if (prompt !== this.last?.marks.prompt) prompt?.dispose();
    if (!this.editing) {
      const { screen } = this.output;
      this.strandedOnAlternate = screen.modes.alternate;
      this.#promptText = screen.rowsToCursor(PROMPT_ROWS, this.last?.marks.end?.line ?? 0).join('\n');
    }
    const here = this.output.screen.mark();
    this.#line = { prompt: here, part: here, earlier: [] };
    this.phase = 'prompt';
    if (this.#typedAhead) this.submittedAt = performance.now();
    this.#typedAhead = false;
    this.#finish(this.#status ?? status);
  }

  #finish(exitCode: number | undefined): void {
    const { current } = this;
    if (!current) return;
    const durationMs = this.#late ? undefined : Math.max(0, Date.now() - current.startedMs);
    current.result = { exitCode, durationMs, cwd: this.cwd };
    this.finished.emit(current);
  }
}
