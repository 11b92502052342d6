// Notices when a command that an agent has a hand in, or that a phone could answer, stops to ask for something. It looks
// only after the shell has gone quiet, and keeps looking only while someone is waiting, so an idle shell costs nothing.
import { Signal, type Unsubscribe } from '@shared/signal';
import { submits } from '../commands/keystrokes';
import {
  type Diagnosis,
  diagnose,
  diagnoseAmidOutput,
  type Occupant,
  type AwaitedInput,
} from '../shells/diagnosis';
import { QuietClock } from '../shells/quiet-clock';
import type { Shell } from '../shells/shell';

export interface Question extends Diagnosis {
  wanting: AwaitedInput;
  /** Differs for each question, even when the words are the same. */
  serial: number;
}

/** Programs print a prompt and change the terminal's mode within this. */
const QUIET_MS = 150;
/** A full-screen program may never go quiet, so it is given this long to draw after the last keys. */
const DRAWING_MS = 500;
/** A command that never goes quiet is looked at this often. */
const NOISY_MS = 1000;
/** Once the doubtful cases have had their time, a silent command is looked at this often. */
const SLOWEST_LOOK_MS = 1000;
/** How long doubtful cases take to settle. With nobody waiting, looking then stops. */
const UNWATCHED_MS = 2000;

export class Attention {
  readonly changed = new Signal();
  question: Question | undefined;
  readonly #quietClock = new QuietClock();
  #serial = 0;
  #watchers = 0;
  /** An agent started or typed into what is running now. */
  #agentInvolved = false;
  #lastKeys = 0;
  #lastMark = 0;
  #lastLook = 0;
  /** The question that was found while output kept coming, which more output therefore does not end. */
  #amidOutput: Question | undefined;
  /** Counts all that could make a look that is under way out of date. */
  #events = 0;
  #timer: NodeJS.Timeout | undefined;
  #timerDue = 0;

  constructor(
    private readonly shell: Shell,
    private readonly occupant: Occupant,
  ) {
    shell.printed.on(() => {
      this.#quietClock.stir();
      this.#stir();
    });
    shell.typed.on(({ by, text }) => {
      this.#lastKeys = performance.now();
      this.#quietClock.stir();
      if (by === 'agent') this.#agentInvolved = true;
      if (by === 'agent' || submits(text) || text.includes('\x03')) this.#set(undefined);
      this.#stir();
    });
    shell.commands.started.on(({ by }) => {
      this.#lastKeys = performance.now();
      this.#quietClock.stir();
      this.#agentInvolved = by === 'agent';
    });
    shell.commands.changed.on(() => {
      this.#lastMark = performance.now();
      this.#stir();
    });
    shell.stopped.on(() => {
      clearTimeout(this.#timer);
      this.#set(undefined);
    });
  }

  get quietMs(): number {
    return this.#quietClock.ms;
  }

  get sinceMarkMs(): number {
    return performance.now() - this.#lastMark;
  }

  /** An agent or a phone is waiting, until it calls the result. */
  watch(): Unsubscribe {
    this.#watchers++;
    const unwatch = this.#quietClock.watch();
    this.#lookIn(Math.max(0, QUIET_MS - this.quietMs));
    return () => {
      unwatch();
      this.#watchers--;
    };
  }

  /** Looks now, and gives the question only if nothing happened meanwhile. */
  async confirm(): Promise<Question | undefined> {
    if (!this.shell.unprompted) return undefined;
    const [events, keys] = [this.#events, this.#lastKeys];
    const found = await diagnose(this.shell, this.occupant, this.quietMs);
    if (!this.shell.unprompted) return undefined;
    const stillDrawing = this.shell.output.screen.modes.alternate && keys === this.#lastKeys;
    if (events !== this.#events && !stillDrawing) return undefined;
    this.#set(found);
    return this.question;
  }

  #stir(): void {
    this.#events++;
    if (this.shell.unprompted) this.#lookIn(QUIET_MS);
    else this.#set(undefined);
  }

  #lookIn(ms: number): void {
    const wanted = this.#watchers > 0 || this.#agentInvolved || this.question;
    const due = performance.now() + ms;
    if (!wanted || !this.shell.unprompted || (this.#timer && this.#timerDue <= due)) return;
    clearTimeout(this.#timer);
    this.#timerDue = due;
    this.#timer = setTimeout(() => void this.#look(), Math.max(0, ms));
  }

  async #look(): Promise<void> {
    this.#timer = undefined;
    if (!this.shell.unprompted) return;
    const drawn =
      this.shell.output.screen.modes.alternate && performance.now() - this.#lastKeys >= DRAWING_MS;
    if (drawn && this.question) return;
    if (!drawn && this.quietMs < QUIET_MS) {
      // Output that keeps coming means that whatever was asked is no longer being waited for.
      const moved =
        this.question !== this.#amidOutput && !this.#continues(this.shell.output.screen.cursorLine());
      if (this.question && moved) this.#set(undefined);
      if (performance.now() - Math.max(this.#lastLook, this.#lastKeys) >= NOISY_MS)
        await this.#lookAmidOutput();
      return this.#lookIn(QUIET_MS - this.quietMs);
    }
    this.#lastLook = performance.now();
    if ((await this.confirm()) || (this.#watchers === 0 && this.quietMs > UNWATCHED_MS)) return;
    this.#lookIn(this.quietMs < UNWATCHED_MS ? QUIET_MS : SLOWEST_LOOK_MS);
  }

  /** On another machine that would cost a command there for every second of a flood. */
  async #lookAmidOutput(): Promise<void> {
    const keys = this.#lastKeys;
    this.#lastLook = performance.now();
    if (this.shell.remote || this.shell.commands.phase !== 'running') return;
    const found = await diagnoseAmidOutput(this.shell, this.occupant);
    if (
      keys !== this.#lastKeys ||
      !this.shell.unprompted ||
      (this.question && (found || this.question !== this.#amidOutput))
    )
      return;
    this.#set(found);
    this.#amidOutput = this.question;
  }

  /** The line is the question's, with part of an answer after it at most. */
  #continues(line: string): boolean {
    return this.shell.output.screen.modes.alternate || line.startsWith(this.question?.prompt ?? '');
  }

  #set(found: Diagnosis | undefined): void {
    const { question } = this;
    const { wanting } = found ?? {};
    if (!wanting && !question) return;
    const same =
      question && found && question.wanting === wanting && question.foreground?.pid === found.foreground?.pid;
    if (same && this.#continues(found.prompt)) return;
    this.question = found && wanting && { ...found, wanting, serial: ++this.#serial };
    this.changed.emit();
  }
}
