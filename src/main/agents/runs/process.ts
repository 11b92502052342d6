// A provider's process: lines of JSON in and out, and what to say when it prints something else or dies.
import type { ChildProcess } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '@shared/errors';
import { MIB } from '@shared/limits';
import { signalChild, spawnProgram } from '@system/run';
import { holdLifeline } from './lifeline';

export interface ProcessEvents {
  message(message: object): void;
  /** A line that is not a message, or one that could not be handled. */
  unexpected(line: string): void;
  /** `how` ends a sentence, as in "exited with code 1". `printed` is the end of what was not messages. */
  ended(how: string, printed: string): void;
}

/** A line can carry a whole attachment. */
const LINE_CHARS = 128 * MIB;
/** Enough for an error and its stack. */
const PRINTED_CHARS = 4000;
/** Its children may hold its pipes open after it has gone, so their last bytes are waited for only this long. */
const DRAIN_MS = 500;
/** Time to save its conversation and stop its jobs. */
const GRACE_MS = 2000;

export class ProviderProcess {
  readonly #child: ChildProcess;
  readonly #letGo: () => void;
  #events: ProcessEvents | undefined;
  #line = '';
  #printed = '';

  constructor(
    [file = '', ...args]: readonly string[],
    options: { cwd: string; env: Record<string, string> },
    events: ProcessEvents,
  ) {
    this.#events = events;
    // In a session of its own, so that it has no terminal, and Ctrl+C under `tandem serve` does not reach it first.
    const child = spawnProgram({ file, args, ...options, detached: true }, ['pipe', 'pipe', 'pipe']);
    this.#child = child;
    this.#letGo = holdLifeline(child);
    child.stdout?.setEncoding('utf8').on('data', (text: string) => this.#receive(text));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.#note(text));
    child.stdin?.on('error', (error) => this.#note(`\nIts input closed (${error.message}).\n`));
    child.on('error', (error) => this.#end(`could not be started (${error.message})`));
    child.on('exit', (code, signal) => {
      const end = (): void => {
        clearTimeout(timer);
        this.#end(signal ? `was ended by ${signal}` : `exited with code ${code}`);
      };
      const timer = setTimeout(end, DRAIN_MS);
      child.on('close', end);
    });
  }

  get pid(): number | undefined {
    return this.#child.exitCode === null && this.#child.signalCode === null ? this.#child.pid : undefined;
  }

  get printed(): string {
    return stripVTControlCharacters(this.#printed + this.#line.slice(0, PRINTED_CHARS)).trim();
  }

  write(message: object): void {
    if (this.#events) this.#child.stdin?.write(`${JSON.stringify(message)}\n`);
  }

  /** No event follows. SIGTERM, because some outlive a closed input, and on it they stop their own jobs. */
  stop(): void {
    if (!this.#events) return;
    this.#events = undefined;
    this.#letGo();
    this.#child.stdin?.destroy();
    if (this.pid === undefined) return;
    signalChild(this.#child, 'SIGTERM');
    const timer = setTimeout(() => signalChild(this.#child, 'SIGKILL'), GRACE_MS);
    this.#child.on('exit', () => clearTimeout(timer));
  }

  #receive(text: string): void {
    if (!this.#events) return;
    const lines = text.split('\n');
    lines[0] = this.#line + lines[0];
    this.#line = lines.pop() ?? '';
    for (const line of lines) if (line.trim() !== '') this.#handle(line);
    if (this.#line.length > LINE_CHARS) this.#end('printed a line of over 128 MiB');
  }

  #handle(line: string): void {
    const start = line.slice(0, PRINTED_CHARS);
    let message: unknown;
    try {
      message = JSON.parse(line.trim());
      if (typeof message !== 'object' || message === null || Array.isArray(message))
        throw new Error('It is not a JSON object.');
      this.#events?.message(message);
    } catch (error) {
      const shown = message === undefined ? start : `${start}\n${messageOf(error)}`;
      this.#note(`${shown}\n`);
      this.#events?.unexpected(stripVTControlCharacters(shown));
    }
  }

  #note(text: string): void {
    this.#printed = (this.#printed + text).slice(-PRINTED_CHARS);
  }

  #end(how: string): void {
    const events = this.#events;
    this.stop();
    events?.ended(how, this.printed);
  }
}
