// Runs the user's own git, in their login environment, with nobody there to answer a prompt.
import { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { RequestError } from '@shared/errors';
import { findProgram } from '@system/programs';
import { runProgram } from '@system/run';
import { Starter } from '@system/starter';
import type { System } from '@system/system';

/** Checking out a very large repository takes minutes. Past this, a hook or filter is stuck. */
const TIMEOUT_MS = 10 * 60_000;
/** Room for the names of a million files. */
const OUTPUT_BYTES = 256 * 1024 * 1024;
/** Enough of a hook's complaint to act on, in a dialog. */
const COMPLAINT_CHARS = 300;
/** Enough of a linter's or a test's output to see what a hook objects to. */
const SAID_CHARS = 2000;
/** Set when Tandem is started from a hook or alias. They would point git at that repository, wherever it ran. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/i;
/** Messages are matched, so they must be in English; and looking must not lock the index against the user. */
const UNATTENDED = { LANGUAGE: 'en', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' };

/** Commands that are safe to run twice, ask nothing, and leave no hook's daemon behind. Nearly every git is one. */
const REPEATABLE = new Set([
  'branch --show-current',
  'cat-file',
  'check-ignore',
  'check-ref-format',
  'config --get',
  'diff-files',
  'diff-index',
  'diff-tree',
  'for-each-ref',
  'hash-object',
  'ls-files',
  'ls-tree',
  'merge-base',
  'merge-tree',
  'rev-list',
  'rev-parse',
  'show-ref',
  'status',
  'symbolic-ref',
  'worktree list',
  'write-tree',
]);

export interface GitResult {
  ok: boolean;
  output: string;
  /** Why it failed, in git's own words, with no full stop. */
  complaint: string;
  /** The end of all that it and its hooks said. */
  said: string;
}

function complaintIn(errors: string): string {
  const lines = errors.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith('hint:'));
  const line = lines.find((candidate) => /^(fatal|error):/.test(candidate)) ?? lines.at(-1) ?? '';
  return line.replace(/^(fatal|error): |\.$/g, '').slice(0, COMPLAINT_CHARS);
}

function isRepeatable(args: readonly string[]): boolean {
  const at = args.findIndex((word, index) => !word.startsWith('-') && args[index - 1] !== '-c');
  return REPEATABLE.has(args[at] ?? '') || REPEATABLE.has(args.slice(at, at + 2).join(' '));
}

export class Git {
  constructor(
    private readonly system: System,
    private readonly environment: () => Promise<Record<string, string>>,
    private readonly variables: Record<string, string> = {},
    private readonly encoding?: BufferEncoding,
    private readonly starter = new Starter(),
  ) {}

  /** Ends the shells that start this git and those made from it. They all still work afterwards. */
  close(): Promise<void> {
    return this.starter.close();
  }

  /** A git in another environment than the login one. */
  within(environment: () => Promise<Record<string, string>>): Git {
    return new Git(this.system, environment, this.variables, this.encoding, this.starter);
  }

  /** A git with these variables too, and whose input and output are in this encoding. */
  with(variables: Record<string, string>, encoding?: BufferEncoding): Git {
    return new Git(
      this.system,
      this.environment,
      { ...this.variables, ...variables },
      encoding,
      this.starter,
    );
  }

  /** A git whose input and output are in Latin-1. */
  get raw(): Git {
    return this.with({}, 'latin1');
  }

  /** Each name that a command prints with `-z`. */
  async names(directory: string, args: readonly string[], input?: string): Promise<string[]> {
    return (await this.run(directory, args, input)).split('\0').filter(Boolean);
  }

  /** What it printed, without the last newline. A failure is a 409. */
  async run(
    directory: string,
    args: readonly string[],
    input?: string,
    signal?: AbortSignal,
  ): Promise<string> {
    const { ok, output, complaint } = await this.attempt(directory, args, input, signal);
    if (!ok) throw new RequestError(409, `Git failed: ${complaint}.`);
    return output;
  }

  /** For a command whose failure is an answer. It throws only when git cannot be started. */
  async attempt(
    directory: string,
    args: readonly string[],
    input?: string,
    signal?: AbortSignal,
  ): Promise<GitResult> {
    const login = Object.entries(await this.environment()).filter(([name]) => !REDIRECTING.test(name));
    const env = { ...Object.fromEntries(login), ...UNATTENDED, ...this.variables };
    const file = findProgram(this.system, 'git', env);
    if (!file) throw new RequestError(409, 'Git is not installed, or is not on your PATH.');
    const program = { file, args: ['-C', directory, ...args], env };
    const limits = { timeoutMs: TIMEOUT_MS, outputBytes: OUTPUT_BYTES, encoding: this.encoding };
    const bytes = input === undefined ? undefined : Buffer.from(input, this.encoding);
    const detached = signal !== undefined;
    const { code, output, errors, startError, stopped } = await (!signal && isRepeatable(args)
      ? this.starter.run(program, { ...limits, input: bytes })
      : runProgram(
          { ...program, detached },
          { ...limits, input: bytes && Readable.from([bytes]), signal, killGroup: detached },
        ));
    if (startError) throw new RequestError(409, `Git could not start: ${startError.message}.`);
    return {
      ok: code === 0,
      output: output.replace(/\n$/, ''),
      said: stripVTControlCharacters(errors.trim() || output.trim()).slice(-SAID_CHARS),
      complaint: stopped
        ? 'it took too long or printed too much'
        : complaintIn(errors) || `it ended with code ${code}`,
    };
  }
}
