// Starts short programs from a small `sh` that is kept for the next. On Linux, Node starts a program by forking, which
// for a process of Tandem's size takes several times as long as a small git, and holds up every terminal meanwhile.
// The programs of one `sh` share its pipes, so this is only for those that leave nothing running.
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { KIB } from '@shared/limits';
import { singleQuote } from './paths';
import { ERRORS_CHARS, type Program, type Ran, runProgram, signalChild, spawnProgram } from './run';

/** Programs come in bursts, and a shell is kept for the rest of its burst. */
const IDLE_MS = 5000;
/** Input is spelled out in the shell's script, and past this a fork is cheaper. */
const INPUT_BYTES = 16 * KIB;
/** What a shell answers when it could not start the program. */
const NOT_STARTED = [126, 127];
const CODE_DIGITS = 3;
/** A shell cannot pass on any other variable: it has no way to spell the name, or keeps the variable for itself. */
const ASSIGNABLE = /^(?!(BASHOPTS|BASH_VERSINFO|EUID|OPTIND|PPID|SHELLOPTS|UID)$)[A-Za-z_]\w*$/;

/** `file` is an absolute path. */
type ShortProgram = Pick<Program, 'file' | 'args'> & { env: Readonly<Record<string, string>> };

interface ShortOptions {
  timeoutMs: number;
  outputBytes: number;
  encoding?: BufferEncoding | undefined;
  input?: Buffer | undefined;
}

/** A command that prints these bytes. */
function printing(bytes: Buffer): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `printf '${bytes.toString('latin1').replace(/[^\w./]/g, octal)}'`;
}

/** One `sh`, which reads its commands from a pipe. No other user can see the environment there, as they could arguments. */
class StartingShell {
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  /** Printed on both pipes after each program. */
  readonly #mark = randomUUID();
  #definition = '';
  #lost: (() => void) | undefined;
  #usable = true;

  constructor() {
    const shell = { file: '/bin/sh', args: ['-s'], env: {}, detached: true };
    this.#child = spawnProgram(shell, ['pipe', 'pipe', 'pipe']);
    this.#child.stdin?.on('error', () => this.end());
    this.ended = new Promise<unknown>((resolve) => this.#child.on('error', resolve).on('exit', resolve)).then(
      () => {
        this.end();
        this.#lost?.();
      },
    );
  }

  get usable(): boolean {
    return this.#usable;
  }

  /** The shell exits at the end of its script. */
  end(): void {
    this.#usable = false;
    for (const pipe of this.#child.stdio ?? []) pipe?.destroy();
  }

  /** Gives nothing if the shell was lost, or could not start the program. */
  run(program: ShortProgram, options: ShortOptions): Promise<Ran | undefined> {
    const { stdin, stdout, stderr } = this.#child;
    if (!stdin || !stdout || !stderr) return Promise.resolve(undefined);
    const trailer = this.#mark.length + CODE_DIGITS;
    const chunks: Buffer[] = [];
    let [bytes, tail, errors] = [0, '', ''];

    return new Promise((resolve) => {
      const finish = (ran?: Ran): void => {
        clearTimeout(timer);
        stdout.off('data', hearOutput);
        stderr.off('data', hearErrors);
        this.#lost = undefined;
        resolve(ran);
      };
      const stop = (stopped: Ran['stopped']): void => {
        signalChild(this.#child, 'SIGTERM');
        this.end();
        finish({ code: null, errors, output: '', stopped });
      };
      const finishIfMarked = (): void => {
        const errorsEnd = errors.indexOf(this.#mark);
        if (errorsEnd < 0 || tail.length < trailer || !tail.startsWith(this.#mark)) return;
        const code = Number(tail.slice(-CODE_DIGITS));
        const output = Buffer.concat(chunks, bytes - trailer).toString(options.encoding);
        finish(NOT_STARTED.includes(code) ? undefined : { code, output, errors: errors.slice(0, errorsEnd) });
      };
      const hearOutput = (chunk: Buffer): void => {
        chunks.push(chunk);
        bytes += chunk.length;
        tail = (tail + chunk.subarray(-trailer).toString('latin1')).slice(-trailer);
        if (bytes > options.outputBytes + trailer) stop('output');
        else finishIfMarked();
      };
      const hearErrors = (text: string): void => {
        errors = (errors + text).slice(-ERRORS_CHARS);
        finishIfMarked();
      };
      const timer = setTimeout(stop, options.timeoutMs, 'timeout');
      this.#lost = finish;
      stdout.on('data', hearOutput);
      stderr.setEncoding('utf8').on('data', hearErrors);
      stdin.write(this.#script(program, options.input));
    });
  }

  #script({ file, args, env }: ShortProgram, input: Buffer | undefined): string {
    const assignments = Object.entries(env)
      .filter(([name]) => ASSIGNABLE.test(name))
      .map(([name, value]) => `${name}=${singleQuote(value)}`);
    // The environment is sent only when it changes, since bash reads a script from a pipe one byte at a time.
    const definition = `start() { ${assignments.join(' ')} "$@" 2>&3 3>&-; }\n`;
    const preamble = definition === this.#definition ? '' : definition;
    this.#definition = definition;
    const start = `start ${[file, ...args].map(singleQuote).join(' ')}`;
    const command = input ? `${printing(input)} | ${start}` : `${start} </dev/null`;
    // What the shell itself has to say, such as of a locale that it lacks, is not the program's.
    const quiet = `{ ${command}; } 3>&2 2>/dev/null`;
    return `${preamble}${quiet}; printf '${this.#mark}%0${CODE_DIGITS}d' $?; printf ${this.#mark} >&2\n`;
  }
}

export class Starter {
  /** The most recently used is last. Each has the timer that ends it. */
  readonly #idle = new Map<StartingShell, NodeJS.Timeout>();
  #closed = false;

  /** As `runProgram`. The program must be safe to run twice: if its shell fails, it is started directly. */
  async run(program: ShortProgram, options: ShortOptions): Promise<Ran> {
    const { input } = options;
    const suitable =
      process.platform === 'linux' &&
      !this.#closed &&
      (input?.length ?? 0) <= INPUT_BYTES &&
      ![...program.args, ...Object.values(program.env)].some((word) => word.includes('\0'));
    const ran = suitable ? await this.#runInShell(program, options) : undefined;
    return ran ?? runProgram(program, { ...options, input: input && Readable.from([input]) });
  }

  /** Ends the shells, each as soon as it is idle. Later programs are started directly. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#idle.keys()].map((shell) => this.#retire(shell)));
  }

  async #runInShell(program: ShortProgram, options: ShortOptions): Promise<Ran | undefined> {
    const shell = [...this.#idle.keys()].findLast(({ usable }) => usable) ?? new StartingShell();
    this.#take(shell);
    const ran = await shell.run(program, options);
    if (this.#closed || !ran || !shell.usable) shell.end();
    else this.#idle.set(shell, setTimeout(() => void this.#retire(shell), IDLE_MS).unref());
    return ran;
  }

  #take(shell: StartingShell): void {
    clearTimeout(this.#idle.get(shell));
    this.#idle.delete(shell);
  }

  #retire(shell: StartingShell): Promise<void> {
    this.#take(shell);
    shell.end();
    return shell.ended;
  }
}
