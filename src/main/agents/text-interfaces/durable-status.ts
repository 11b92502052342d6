// Some CLIs report their state only to a terminal that answers their query before the device attributes, which tmux
// answers at once. In a durable shell their state is read from their own files, and passed on as the reports that they
// would have printed. Files are read only after output, since no state changes without some.
import { ownShellId } from '@shared/ids';
import type { System } from '@system/system';
import type { Connections } from '../../machines/connections/connections';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import type { Durability } from '../../terminal/transport';
import { PROGRAM_STATUS, programStatusData } from '../../workspace/panes/reports';
import { INTEGRATIONS } from '../providers';
import type { CliState, StateFiles } from '../providers/text-interface';
import { CliFiles, type CliProcess } from './cli-files';

/** The time from output to the look that follows it. On a host, each look runs a command. */
const PACE_MS = { here: 100, host: 1000 };
/** A CLI's other files are written within this of its state. */
const SETTLE_MS = 400;
/** Once output has stopped, for files that are written after it. */
const LAST_LOOKS_MS = [500, 1500];
/** A CLI that is brought back after Ctrl+Z does not ask again. */
const RESUMES_JOB = /^\s*(fg\b|%)/;
/** The stamp of a program that has asked, and of which nothing has been reported yet. */
const ASKED = 'asked';

const OPENING_QUESTION: CliState = {
  state: 'blocked',
  kind: 'permission',
  message: 'It asks you to sign in or to trust the folder',
};

interface Candidate extends CliProcess {
  files: StateFiles;
}

/** One run of the program that has the terminal. */
interface Run {
  /** Those that may be the CLI, until one of them is found to have a state. */
  candidates?: Candidate[];
  found?: { text: string; sinceMs: number; settled: boolean };
  reported?: string;
}

const ALL_FILES = Object.values(INTEGRATIONS).flatMap(({ textInterface }) => textInterface.stateFiles ?? []);

export function followDurableAgents(options: {
  system: System;
  shells: Shells;
  connections: Connections;
}): void {
  options.shells.opened.on(({ pane, shell }) => {
    if (shell.durability && shell.id === ownShellId(pane))
      new StateFollower(shell, new CliFiles(options.system, options.connections, shell.remote)).listen();
  });
}

class StateFollower {
  #run: Run | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** A look that output asked for is waiting or under way. */
  #busy = false;
  #printedSinceLook = false;
  #relaying = false;

  constructor(
    private readonly shell: Shell,
    private readonly cliFiles: CliFiles,
  ) {}

  listen(): void {
    const { shell } = this;
    // An earlier run of Tandem saw the query.
    if (this.#durability?.stateStamp) this.#run = {};
    shell.output.screen.onOsc(PROGRAM_STATUS, (data) => {
      if (data.startsWith('?')) this.#begin();
      // The program reports by itself.
      else if (!this.#relaying) this.#end();
    });
    shell.commands.started.on(({ text }) => RESUMES_JOB.test(text) && (this.#run = {}));
    shell.commands.finished.on(() => shell.running && this.#clear());
    shell.printed.on(() => this.#stir());
    shell.changed.on(() => this.#stir());
    shell.stopped.on(() => {
      this.#run = undefined;
      clearTimeout(this.#timer);
    });
  }

  get #durability(): Durability | undefined {
    return this.shell.durability;
  }

  #begin(): void {
    this.#run = {};
    if (this.#durability) this.#durability.stateStamp ??= ASKED;
  }

  #end(): void {
    this.#run = undefined;
    if (this.#durability) this.#durability.stateStamp = undefined;
  }

  /** The CLI has exited, or been suspended. */
  #clear(): void {
    if ((this.#durability?.stateStamp ?? ASKED) !== ASKED) this.#relay({ state: 'clear' });
    this.#end();
  }

  #stir(): void {
    if (!this.#run || this.#durability?.late !== false) return;
    this.#printedSinceLook = true;
    if (this.#busy) return;
    this.#busy = true;
    this.#lookIn(this.shell.remote ? PACE_MS.host : PACE_MS.here, LAST_LOOKS_MS);
  }

  #lookIn(delayMs: number, [next, ...later]: readonly number[]): void {
    const look = async (): Promise<void> => {
      this.#busy = true;
      this.#printedSinceLook = false;
      if (this.#run) await this.#look(this.#run);
      this.#busy = false;
      if (this.#printedSinceLook) this.#stir();
      else if (this.#run && next) this.#lookIn(next, later);
    };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void look(), delayMs);
  }

  async #look(run: Run): Promise<void> {
    run.candidates ??= await this.#findCandidates();
    if (!run.candidates) return;
    for (const candidate of run.candidates) {
      const text = await this.cliFiles.tail(candidate.folder, candidate.files.stateOf(candidate.pid));
      if (text === undefined || run !== this.#run) return;
      if (text || run.found) return this.#read(run, candidate, text);
    }
    if (run !== this.#run) return;
    if (!this.#durability?.stateStamp) return this.#end();
    const screen = this.shell.output.screen.text().lines.join('\n').trimEnd();
    if (ALL_FILES.some(({ openingQuestion }) => openingQuestion.test(screen)))
      this.#report(run, OPENING_QUESTION);
    else if (this.#durability.stateStamp !== ASKED) this.#report(run, { state: 'idle' });
  }

  async #findCandidates(): Promise<Candidate[] | undefined> {
    const pid = this.#durability?.process?.pid;
    const candidates: Candidate[] = [];
    for (const files of ALL_FILES) {
      const processes = pid === undefined ? undefined : await this.cliFiles.processesUnder(pid, files);
      if (!processes) return undefined;
      candidates.push(...processes.map((process) => ({ ...process, files })));
    }
    return candidates;
  }

  async #read(run: Run, candidate: Candidate, text: string): Promise<void> {
    run.candidates = [candidate];
    if (run.found?.text !== text) run.found = { text, sinceMs: performance.now(), settled: false };
    const { found } = run;
    if (found.settled) return;
    const settled = performance.now() - found.sinceMs >= SETTLE_MS;
    // Where the shell has no hooks, only the file's removal tells of the CLI's exit.
    if (!text) return settled ? this.#clear() : undefined;
    let reached = true;
    const state = await candidate.files.read(text, settled, async (names) => {
      const tail = await this.cliFiles.tail(candidate.folder, names);
      reached &&= tail !== undefined;
      return tail ?? '';
    });
    if (!reached || run !== this.#run) return;
    found.settled = settled;
    if (state) this.#report(run, state);
  }

  /** The end of a turn is reported once, even across a restart, since the person may have dismissed it. */
  #report(run: Run, state: CliState): void {
    const durability = this.#durability;
    const stamp = [state.state, state.conversation, state.turn].join(' ');
    const report = `${stamp} ${state.message}`;
    const lasting = state.state === 'working' || state.state === 'blocked';
    const known = lasting ? report === run.reported : stamp === durability?.stateStamp;
    run.reported = report;
    if (known || !durability) return;
    this.#relay(state);
    durability.stateStamp = stamp;
    durability.remember();
  }

  #relay(state: Parameters<typeof programStatusData>[0]): void {
    this.#relaying = true;
    try {
      this.shell.output.screen.relayOsc(PROGRAM_STATUS, programStatusData(state));
    } finally {
      this.#relaying = false;
    }
  }
}
