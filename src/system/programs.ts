// Which shell the user has, how it is started, and where a program is found.
import { type Environment, type System, pathsOf, variable } from './system';
import type { Invocation } from './windows-command';

const SHELLS_WITH_LOGIN_FLAG = new Set(
  'ash bash csh dash fish ksh ksh93 mksh nu oksh osh sh tcsh xonsh yash zsh'.split(' '),
);
/** Where `execvp` looks when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';
/** What Windows can start by itself. PATHEXT also lists scripts that need an interpreter named. */
const WINDOWS_PROGRAM_EXTENSIONS = ['.com', '.exe', '.bat', '.cmd'];

/** A $SHELL that does not exist is still the answer, so that starting it fails with an error that names it. */
export function loginShell(system: System): string {
  if (system.os !== 'windows') {
    return system.env.SHELL || system.accountShell || (system.os === 'macos' ? '/bin/zsh' : '/bin/sh');
  }
  return (
    findProgram(system, 'pwsh.exe', system.env) ??
    findProgram(system, 'powershell.exe', system.env) ??
    (variable(system, system.env, 'COMSPEC') || 'cmd.exe')
  );
}

/** The arguments that make a shell read the user's profile. A program that is not a known shell gets none. */
export function loginArguments(system: System, file: string): string[] {
  const name = programName(file);
  // PowerShell honours -Login only as its first argument.
  if (isPowerShell(name)) return system.os === 'windows' ? ['-NoLogo'] : ['-Login', '-NoLogo'];
  return SHELLS_WITH_LOGIN_FLAG.has(name) ? ['-l'] : [];
}

/**
 * Left to itself, PowerShell ends with 1 whatever a program's code was, and on Windows writes to a pipe in the
 * console's code page.
 */
const POWERSHELL_OPENING = '[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); ';
const POWERSHELL_CLOSING = '\n\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }';

/** How a shell is told to run one command, without the profile, and to end with that command's code. */
export function runningCommand(file: string, command: string): Invocation {
  const name = programName(file);
  if (isPowerShell(name))
    return { file, args: ['-NoProfile', '-Command', POWERSHELL_OPENING + command + POWERSHELL_CLOSING] };
  if (name === 'cmd') return { file, args: ['/d', '/s', '/c', `"${command}"`], verbatim: true };
  return { file, args: ['-c', command] };
}

/** A shell with no script to run: a nested one at its prompt, or a worker that a prompt has forked. */
export function isBareShell({ name, argv }: { name: string; argv: readonly string[] }): boolean {
  const isShell = SHELLS_WITH_LOGIN_FLAG.has(name) || isPowerShell(name) || name === 'cmd';
  return isShell && argv.slice(1).every((word) => word.startsWith('-'));
}

export function isPowerShell(name: string): boolean {
  return /^(pwsh(-preview)?|powershell)$/i.test(name);
}

/** `bash` for `/bin/bash`, and `cmd` for `C:\Windows\System32\CMD.EXE`, since Windows ignores case. */
export function programName(file: string): string {
  const name = file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
  return /\.exe$/i.test(name) ? name.slice(0, -'.exe'.length).toLowerCase() : name;
}

/**
 * The absolute path of the program that `file` names for a process with this environment and directory. That is the
 * home unless given, so that a relative entry on the PATH cannot pick a program out of a project.
 */
export function findProgram(
  system: System,
  file: string,
  env: Environment,
  cwd: string = system.home,
): string | undefined {
  const ofGit = system.os === 'windows' && /^bash(\.exe)?$/i.test(file) && gitBash(system, env);
  if (ofGit) return ofGit;
  const names = system.os === 'windows' ? withExtensions(system, file, env) : [file];
  return searchFolders(system, file, env, cwd)
    .flatMap((folder) => names.map((name) => pathsOf(system).resolve(folder, name)))
    .find((path) => system.isExecutable(path));
}

/** Git for Windows puts only its `cmd` folder on the PATH. The `bash` that is there starts WSL, another machine. */
export function gitBash(system: System, env: Environment): string | undefined {
  const git = findProgram(system, 'git', env);
  // From `cmd` or `bin`, and from `mingw64\bin`.
  return ['../..', '../../..']
    .flatMap((top) => (git ? pathsOf(system).resolve(git, top, 'bin/bash.exe') : []))
    .find((path) => system.isExecutable(path));
}

/** The folders against which `file` is resolved, in order. */
export function searchFolders(system: System, file: string, env: Environment, cwd: string): string[] {
  const paths = pathsOf(system);
  if (file.includes('/') || file.includes(paths.sep)) return [cwd];
  const windows = system.os === 'windows';
  return (
    (variable(system, env, 'PATH') ?? (windows ? '' : DEFAULT_PATH))
      .split(paths.delimiter)
      .map((entry) => (windows ? entry.replaceAll('"', '') : entry))
      // On Unix an empty entry means the current directory; on Windows it is a stray semicolon.
      .filter((entry) => !windows || entry !== '')
      .map((entry) => paths.resolve(cwd, entry))
  );
}

function withExtensions(system: System, file: string, env: Environment): string[] {
  if (WINDOWS_PROGRAM_EXTENSIONS.includes(pathsOf(system).extname(file).toLowerCase())) return [file];
  const listed = variable(system, env, 'PATHEXT')?.toLowerCase().split(';') ?? WINDOWS_PROGRAM_EXTENSIONS;
  return listed
    .filter((extension) => WINDOWS_PROGRAM_EXTENSIONS.includes(extension))
    .map((extension) => file + extension);
}
