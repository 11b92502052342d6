// Starts other programs, with no shell and with none of Tandem's descriptors, and runs them to their end within limits.
import { type ChildProcess, spawn } from 'node:child_process';
import { Readable, type Writable } from 'node:stream';
import { KIB } from '@shared/limits';
import { type Stdio, withoutDescriptors } from './descriptors';
import { unless } from './errors';
import { type Invocation, throughCmd } from './windows-command';

/** Some programs log a great deal, and the cause of a failure is near the end. */
export const ERRORS_CHARS = 64 * KIB;
/** A daemon that the program started may hold its pipes open, so they get only this long to close after it exits. */
const DRAIN_MS = 1000;
const TASKKILL_MS = 5000;

export interface Program extends Invocation {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** On Unix it gets its own session and process group, and so no terminal to prompt on or be interrupted from. */
  detached?: boolean;
  /** On Windows it may use a console. */
  visible?: boolean;
}

export interface Ended {
  /** Null if it could not start, was stopped, or was ended by a signal. */
  code: number | null;
  /** The end of its standard error, or why it could not start. */
  errors: string;
  signal?: NodeJS.Signals;
  startError?: Error;
}

export interface Running {
  input: Writable;
  output: Readable;
  ended: Promise<Ended>;
  stop(): void;
}

export interface RunOptions {
  timeoutMs: number;
  /** It is stopped once it prints more than this. */
  outputBytes?: number;
  /** Output past `outputBytes` is dropped instead, and the program goes on. */
  dropExcess?: boolean;
  /** How its output becomes a string. Default: UTF-8. */
  encoding?: BufferEncoding | undefined;
  /** Without any, its input is `/dev/null`. */
  input?: string | Readable;
  /** Its standard error is `/dev/null`, which a daemon that it starts may keep. */
  ignoreErrors?: boolean;
  /** Stopping a detached program kills its whole group. Otherwise the program alone gets SIGTERM, and can clean up. */
  killGroup?: boolean;
  signal?: AbortSignal;
}

export interface Ran extends Ended {
  output: string;
  /** Why it was stopped before its end. An input stream that fails counts as an abort. */
  stopped?: 'timeout' | 'output' | 'abort';
}

/** While this is set, Windows does not look for a program in the working folder, which may be anyone's repository. */
const PATH_ONLY = 'NoDefaultCurrentDirectoryInExePath';

function spawnOnWindows(program: Program, stdio: Readonly<Stdio>): ChildProcess {
  const { env = { ...process.env }, cwd, visible } = program;
  const { file, args, verbatim } = throughCmd(program);
  const before = process.env[PATH_ONLY];
  process.env[PATH_ONLY] = '1';
  try {
    const options = { env, cwd, windowsHide: !visible, windowsVerbatimArguments: verbatim };
    return spawn(file, args, { ...options, stdio: [...stdio] });
  } finally {
    if (before === undefined) delete process.env[PATH_ONLY];
  }
}

export function spawnProgram(program: Program, streams: Readonly<Stdio>): ChildProcess {
  if (process.platform === 'win32') return spawnOnWindows(program, streams);
  const { file, args, env, cwd, detached } = program;
  return withoutDescriptors(streams, (stdio) => spawn(file, args, { env, cwd, stdio, detached }));
}

/** `drained` are the pipes that are closed from this end if they outlast the program. */
function endOf(child: ChildProcess, drained: (Readable | null)[]): Promise<Ended> {
  let errors = '';
  let startError: Error | undefined;
  let draining: NodeJS.Timeout | undefined;
  child.stderr
    ?.setEncoding('utf8')
    .on('data', (text: string) => (errors = (errors + text).slice(-ERRORS_CHARS)));
  // A program need not read its input, and its own words say more of a failure than the broken pipe does.
  child.stdin?.on('error', () => child.stdin?.destroy());
  child.on('error', (error) => (startError ??= error));
  const letGo = (): void => drained.forEach((stream) => stream?.destroy());
  // The immediate lets a busy event loop read what is already in the pipes.
  child.on('exit', () => (draining = setTimeout(() => setImmediate(letGo), DRAIN_MS)));
  return new Promise((resolve) =>
    child.on('close', (code, signal) => {
      clearTimeout(draining);
      if (startError) resolve({ code: null, errors: startError.message, startError });
      else resolve({ code, errors, signal: signal ?? undefined });
    }),
  );
}

/**
 * Signals a detached child's whole process group, since what was started may be only a launcher of the real program.
 * Windows has no groups, and any signal kills: there SIGKILL ends the child's descendants too, and no other is sent.
 */
export function signalChild(child: ChildProcess, signal: NodeJS.Signals): void {
  const { pid } = child;
  if (!pid) return;
  if (process.platform !== 'win32') unless(['ESRCH', 'EPERM'], () => process.kill(-pid, signal));
  else if (signal === 'SIGKILL' && child.exitCode === null && child.signalCode === null) {
    const taskkill = { file: 'taskkill.exe', args: ['/t', '/f', '/pid', String(pid)] };
    void runProgram(taskkill, { timeoutMs: TASKKILL_MS }).then(() => child.kill());
  }
}

function stop(child: ChildProcess, group = false): void {
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
  if (group) signalChild(child, 'SIGKILL');
  else child.kill();
}

/** For a caller that talks with the program, or reads its output at its own pace. */
export function startProgram(program: Program): Running {
  const child = spawnProgram(program, ['pipe', 'pipe', 'pipe']);
  const ended = endOf(child, [child.stderr]);
  const { stdin: input, stdout: output } = child;
  if (!input || !output) throw new Error(`${program.file} could not be started: too many files are open.`);
  return { input, output, ended, stop: () => stop(child) };
}

/** A program that fails, or cannot be found, is a result and not an error. */
export async function runProgram(program: Program, options: RunOptions): Promise<Ran> {
  const { input, signal, outputBytes = Infinity } = options;
  if (signal?.aborted) return { code: null, errors: '', output: '', stopped: 'abort' };
  const child = spawnProgram(program, [
    input === undefined ? 'ignore' : 'pipe',
    'pipe',
    options.ignoreErrors ? 'ignore' : 'pipe',
  ]);
  const ending = endOf(child, [child.stdout, child.stderr]);

  let stopped: Ran['stopped'];
  let abandon: (ended: Ended) => void;
  const abandoned = new Promise<Ended>((resolve) => (abandon = resolve));
  const stopFor = (cause: Ran['stopped']): void => {
    stopped ??= cause;
    // A process that is stuck on a network disk outlasts even SIGKILL.
    if (options.killGroup) setTimeout(abandon, DRAIN_MS, { code: null, errors: '' }).unref();
    stop(child, options.killGroup);
  };
  const abort = (): void => stopFor('abort');
  signal?.addEventListener('abort', abort);
  const timer = setTimeout(stopFor, options.timeoutMs, 'timeout');
  child.on('exit', () => clearTimeout(timer));

  const chunks: Buffer[] = [];
  let bytes = 0;
  child.stdout?.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= outputBytes) chunks.push(chunk);
    else if (!options.dropExcess) stopFor('output');
  });
  const source = typeof input === 'string' ? Readable.from([input]) : input;
  if (child.stdin) source?.on('error', abort).pipe(child.stdin);

  const ended = await Promise.race([ending, abandoned]);
  clearTimeout(timer);
  signal?.removeEventListener('abort', abort);
  source?.destroy();
  return {
    ...ended,
    code: stopped ? null : ended.code,
    output: Buffer.concat(chunks).toString(options.encoding),
    stopped,
  };
}
