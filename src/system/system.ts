// The machine that Tandem runs on, as a value. Code that differs between systems asks a System, so a test on
// one system can drive the decisions made for another.
import { execFileSync } from 'node:child_process';
import { accessSync, closeSync, constants, lstatSync, openSync, readSync, statSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { posix, win32 } from 'node:path';
import { errorCode, NO_SUCH_PATH, unless } from './errors';
import { type Program, runProgram } from './run';

export type Os = 'linux' | 'macos' | 'windows';
export type Environment = Readonly<Record<string, string | undefined>>;

export interface System {
  os: Os;
  env: Environment;
  home: string;
  /** The shell in the user's account record. Windows has none. */
  accountShell: string | undefined;
  /** The user's language, as a tag such as `en-US`. */
  language: string;
  /** Tandem's own process. */
  pid: number;
  isDirectory(path: string): boolean;
  isFile(path: string): boolean;
  /** True for a file that this user may run. */
  isExecutable(path: string): boolean;
  /** True for a directory that this user may make their current one. */
  canEnter(path: string): boolean;
  /** The start of a file's first line, or undefined when it cannot be read. */
  firstLine(path: string): string | undefined;
  /** Runs one of the system's own tools and gives what it printed. Rejects when the tool fails. */
  run(file: string, args: readonly string[]): Promise<string>;
  /** As `run`, for the rare answer that is needed before anything else may happen. */
  runNow(file: string, args: readonly string[]): string;
  /** False when the process is gone or is not this user's. Signal 0 only asks. */
  signal(pid: number, signal: NodeJS.Signals | 0): boolean;
}

/** PowerShell can take several seconds to start on a busy machine; a tool that takes longer is stuck. */
const TOOL_TIMEOUT_MS = 15_000;
/** Room for `ps` to print the environments of thousands of processes. */
const TOOL_OUTPUT_BYTES = 128 * 1024 * 1024;
/** Linux reads no more than this of a `#!` line. */
const FIRST_LINE_BYTES = 256;
/** The ways in which a path can fail to lead to something usable. */
const UNREACHABLE = [
  ...NO_SUCH_PATH,
  'EACCES',
  'EPERM',
  'EINVAL',
  'EIO',
  'ESTALE',
  'ENOTCONN',
  'EHOSTDOWN',
  'UNKNOWN',
  'ERR_INVALID_ARG_VALUE',
];

export function currentSystem(env: Environment = process.env): System {
  const os = process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'macos' : 'linux';
  // Tools' output is parsed, so their wording and dates must not follow the user's language.
  const toolEnv: NodeJS.ProcessEnv = { ...env, LC_ALL: os === 'macos' ? 'en_US.UTF-8' : 'C' };
  // Windows PowerShell would load the modules of the PowerShell 7 that started Tandem, and lose commands.
  delete toolEnv[variableName({ os }, env, 'PSModulePath')];
  return {
    os,
    env,
    home: variable({ os }, env, os === 'windows' ? 'USERPROFILE' : 'HOME') || homedir(),
    // A container may run under a user id that has no account record.
    accountShell: unless(['ERR_SYSTEM_ERROR'], () => userInfo().shell) || undefined,
    get language() {
      return new Intl.DateTimeFormat().resolvedOptions().locale;
    },
    pid: process.pid,
    isDirectory,
    isFile,
    isExecutable: (path) => (isFile(path) && mayExecute(path)) || (os === 'windows' && isStoreAlias(path)),
    canEnter: (path) => isDirectory(path) && mayExecute(path),
    firstLine: (path) => unless(UNREACHABLE, () => readFirstLine(path)),
    run: (file, args) => runTool({ file, args, env: toolEnv }),
    runNow: (file, args) =>
      execFileSync(file, args, {
        env: toolEnv,
        encoding: 'utf8',
        timeout: TOOL_TIMEOUT_MS,
        maxBuffer: TOOL_OUTPUT_BYTES,
      }),
    signal,
  };
}

/** The path functions of that system. */
export function pathsOf(system: Pick<System, 'os'>): typeof posix {
  return system.os === 'windows' ? win32 : posix;
}

/** The spelling under which `env` holds a variable: Windows ignores case, and usually says `Path`. */
export function variableName(system: Pick<System, 'os'>, env: Environment, name: string): string {
  if (system.os !== 'windows') return name;
  return Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}

export function variable(system: Pick<System, 'os'>, env: Environment, name: string): string | undefined {
  return env[variableName(system, env, name)];
}

async function runTool(tool: Program): Promise<string> {
  const { code, output, errors, startError } = await runProgram(tool, {
    timeoutMs: TOOL_TIMEOUT_MS,
    outputBytes: TOOL_OUTPUT_BYTES,
  });
  if (code === 0) return output;
  throw startError ?? Object.assign(new Error(`${tool.file} failed: ${errors.trim()}`), { code });
}

function isDirectory(path: string): boolean {
  return unless(UNREACHABLE, () => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false;
}

function isFile(path: string): boolean {
  return unless(UNREACHABLE, () => statSync(path, { throwIfNoEntry: false }))?.isFile() ?? false;
}

/** A program from the Microsoft Store, such as PowerShell 7, is on the PATH as a link that only starting it may follow. */
function isStoreAlias(path: string): boolean {
  return (
    /\\WindowsApps\\/i.test(path) &&
    unless(UNREACHABLE, () => lstatSync(path, { throwIfNoEntry: false }))?.isDirectory() === false
  );
}

function mayExecute(path: string): boolean {
  const allowed = unless(UNREACHABLE, () => {
    accessSync(path, constants.X_OK);
    return true;
  });
  return allowed ?? false;
}

function readFirstLine(path: string): string | undefined {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.alloc(FIRST_LINE_BYTES);
    return buffer.toString('utf8', 0, readSync(descriptor, buffer)).split('\n', 1)[0];
  } finally {
    closeSync(descriptor);
  }
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  // Zero and negative numbers address whole groups, Tandem's own among them.
  if (pid <= 0) return false;
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (errorCode(error) === 'ESRCH' || errorCode(error) === 'EPERM') return false;
    throw error;
  }
}
