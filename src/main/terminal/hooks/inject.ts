// Starts a shell with Tandem's hooks in it, without touching any file of the user's.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '@system/errors';
import { isPowerShell, programName } from '@system/programs';
import { replaceFile } from '@system/replace-file';
import type { System } from '@system/system';
import bash from '../../../../resources/shell/bash.sh?raw';
import fish from '../../../../resources/shell/fish.fish?raw';
import guards from '../../../../resources/shell/guards.sh?raw';
import powershell from '../../../../resources/shell/powershell.ps1?raw';
import receive from '../../../../resources/shell/receive.sh?raw';
import sh from '../../../../resources/shell/sh.sh?raw';
import zsh from '../../../../resources/shell/zshenv.zsh?raw';
import type { FoundShell } from './marks';
import { compact } from './quote';

export type Dialect = 'bash' | 'zsh' | 'fish' | 'powershell' | 'sh';

export interface Integration {
  dialect: Dialect;
  /** On every mark, so that no program's output can pass for one. */
  nonce: string;
  /** Where the shell fetches an agent's command from. When it finds none, as on another machine, it asks the terminal. */
  commandFile?: string;
  /** It is started by the start script, so `dialect` and `args` are known only once that has said what it `found`. */
  scripted?: boolean;
  found?: FoundShell;
  /**
   * It is a Windows program. The console keeps its own copy of the screen, by which programs place their cursor, so
   * nothing may be hidden or added: the hooks themselves show an agent's command.
   */
  windows?: boolean;
  /** What the shell was started with, which tells it from another that has taken its place. */
  args: readonly string[];
}

export interface Launch {
  file: string;
  args: readonly string[];
  env: Record<string, string>;
  integration?: Integration;
}

export const SCRIPTS = {
  'bash.sh': guards + bash,
  '.zshenv': guards + zsh,
  'fish.fish': fish,
  'powershell.ps1': powershell,
  'sh.sh': guards + sh,
};
const LOGIN_FLAG = /^(-l|--login|-login)$/i;
/** Any other argument may change which startup files are read, and is then the user's to decide. */
const HARMLESS_FLAG = /^(-i|--interactive|-nologo)$/i;

/** Set to /dev/null while an agent's shell reads the profile, so that it cannot join the person's own multiplexer. */
export const MULTIPLEXER_FOLDERS = ['TMUX_TMPDIR', 'SCREENDIR', 'ZELLIJ_SOCKET_DIR'];
export const RECEIVE_SCRIPT = compact(receive);

export const newNonce = (): string => randomBytes(12).toString('hex');
export const newCommandFile = (folder: string): string => join(folder, 'commands', newNonce());

/** Writes only those that are missing or different, so it succeeds on a full disk if they are there. */
export function installScripts(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [name, source] of Object.entries(SCRIPTS)) {
    // A checkout on Windows may have given them line ends that shells do not accept.
    const text = source.replaceAll('\r\n', '\n');
    const path = join(folder, name);
    if (unless(['ENOENT'], () => readFileSync(path, 'utf8')) !== text) replaceFile(path, text);
  }
}

export function dialectOf(file: string): Dialect | undefined {
  const name = programName(file);
  if (isPowerShell(name)) return 'powershell';
  if (name === 'bash' || name === 'zsh' || name === 'fish') return name;
  return name === 'sh' || name === 'dash' || name === 'ash' ? 'sh' : undefined;
}

/** Points a variable at one of ours, and passes on the user's value for the script to put back. */
function replacing(env: Launch['env'], name: string, value: string): Launch['env'] {
  const own = env[name];
  return { [name]: value, ...(own !== undefined && { [`TANDEM_USER_${name}`]: own }) };
}

function hookIn(
  system: System,
  dialect: Dialect,
  { file, args, env }: Launch,
  folder: string,
): Partial<Launch> {
  // The scripts' folder reaches each shell as a variable, so that no path is ever quoted into code.
  switch (dialect) {
    case 'bash':
      // The bash 3 of macOS ignores ENV, so it gets a shell that only acts like a login shell.
      if (system.os === 'macos' && file === '/bin/bash')
        return { args: ['--init-file', join(folder, 'bash.sh')] };
      return {
        args: ['--posix', ...args],
        env: {
          ...replacing(env, 'ENV', '$TANDEM_SCRIPTS/bash.sh'),
          // Without it, the profile of MSYS2 or Cygwin moves to the home folder.
          ...(system.os === 'windows' && { CHERE_INVOKING: '1' }),
        },
      };
    case 'sh':
      return { env: replacing(env, 'ENV', '$TANDEM_SCRIPTS/sh.sh') };
    case 'zsh':
      // The flag changes nothing. It tells this zsh from one that `exec zsh -l` has put in its place.
      return { args: [...args, '--interactive'], env: replacing(env, 'ZDOTDIR', folder) };
    case 'fish':
      return { args: [...args, '--init-command', 'source $TANDEM_SCRIPTS/fish.fish'] };
    case 'powershell':
      // As text, because an execution policy may forbid script files.
      return {
        args: [
          ...args,
          '-NoExit',
          '-Command',
          "Invoke-Expression (Get-Content -Raw -LiteralPath (Join-Path $env:TANDEM_SCRIPTS 'powershell.ps1'))",
        ],
      };
  }
}

/** Whether the shell is one that Tandem knows, with no arguments that it does not. */
export function takesHooks({ file, args }: Launch): boolean {
  return (
    dialectOf(file) !== undefined && args.every((arg) => LOGIN_FLAG.test(arg) || HARMLESS_FLAG.test(arg))
  );
}

/** The launch unchanged, unless it `takesHooks`. */
export function withIntegration(
  system: System,
  launch: Launch,
  folders: { scripts: string; bin: string },
  forAgent: boolean,
): Launch {
  const dialect = dialectOf(launch.file);
  if (!dialect || !takesHooks(launch)) return launch;
  const nonce = newNonce();
  const commandFile = newCommandFile(folders.scripts);
  const { args = launch.args, env } = hookIn(system, dialect, launch, folders.scripts);
  const fenced = forAgent && dialect !== 'powershell' ? MULTIPLEXER_FOLDERS : [];
  return {
    file: launch.file,
    args,
    env: {
      ...launch.env,
      ...env,
      ...Object.fromEntries(
        fenced.flatMap((name) => Object.entries(replacing(launch.env, name, '/dev/null'))),
      ),
      TANDEM_SCRIPTS: folders.scripts,
      // Git Bash has put the folder on its PATH in a form of its own, where `C:` would be two entries.
      TANDEM_BIN: system.os === 'windows' && dialect !== 'powershell' ? '' : folders.bin,
      TANDEM_NONCE: nonce,
      TANDEM_COMMAND_FILE: commandFile,
      TANDEM_RECEIVE: RECEIVE_SCRIPT,
      TANDEM_READS: launch.args.some((arg) => LOGIN_FLAG.test(arg)) ? 'login' : 'rc',
    },
    integration: { dialect, nonce, commandFile, windows: system.os === 'windows', args },
  };
}
