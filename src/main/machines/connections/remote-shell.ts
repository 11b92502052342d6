// The scripts that start a shell or a job at the other end of a connection.
import { singleQuote } from '@system/paths';
import { MARKER_VARIABLE } from '@system/processes/marker';
import { type Integration, newNonce } from '../../terminal/hooks/inject';
import { asFormat, remotePath } from '../../terminal/hooks/quote';
import {
  agentEnvironment,
  type ForAgent,
  LOGIN_SCRIPT,
  startScript,
} from '../../terminal/hooks/start-script';
import type { Program } from '../../terminal/setup/shell-setup';
import { NO_DIRECTORY, type RemotePlace } from '../../terminal/shells/sources';
import { KINDS } from '../kinds';

export interface RemoteShell {
  script: string;
  integration?: Integration;
}

/** macOS hides the environment of its own shells, so there `marked.sh` knows one by its pid and start time. */
function noteShell(marker: string): string {
  const folder = '"${XDG_STATE_HOME:-$HOME/.local/state}/tandem/marked"';
  const note = `echo $$ $(TZ=UTC0 LC_ALL=C ps -o lstart= -p $$) >${folder}/${singleQuote(marker)}`;
  return `[ -r /proc/self/environ ] || (umask 077; mkdir -p ${folder} && ${note}) 2>/dev/null`;
}

function preamble({ connection, cwd, remembered }: RemotePlace, marker: string): string[] {
  const problem = singleQuote(`The directory "${cwd}" cannot be entered on ${connection.name}.`);
  const otherwise = `printf '%s\\n' ${problem} >&2${remembered ? '' : `; exit ${NO_DIRECTORY}`}`;
  return [
    // The second lets `marked.sh` tell the shell from what it starts.
    `export ${MARKER_VARIABLE}=${singleQuote(marker)} TANDEM_SHELL=$$:`,
    ...(connection.kind === 'ssh' ? [noteShell(marker)] : []),
    ...(cwd ? [`cd ${remotePath(cwd)} 2>/dev/null || { ${otherwise}; }`, 'unset OLDPWD'] : []),
    KINDS[connection.kind].hasLogin
      ? '_shell=${SHELL:-/bin/sh}'
      : '_shell=$(command -v bash || command -v sh); export SHELL="$_shell"',
  ];
}

/** `hooks` asks for shell integration, which a private shell does without. */
export function remoteShell(
  place: RemotePlace,
  request: { program: Program; marker: string; hooks: boolean; agent?: ForAgent },
): RemoteShell {
  const { program, marker, hooks, agent } = request;
  const script = (...lines: string[]): string =>
    [
      ...preamble(place, marker),
      'export TERM=xterm-256color COLORTERM=truecolor TERM_PROGRAM=Tandem',
      ...lines,
    ].join('\n');
  // The login environment may be what puts the program on the PATH.
  if (typeof program !== 'string')
    return { script: script(LOGIN_SCRIPT, '_login "$_shell"', `exec ${program.map(singleQuote).join(' ')}`) };
  if (!hooks) return { script: script('exec "$_shell" -l') };
  const nonce = newNonce();
  // A container has bash or sh, whatever the settings name.
  const { hasLogin } = KINDS[place.connection.kind];
  return {
    script: script(
      `TANDEM_NONCE=${nonce}`,
      startScript(hasLogin ? agent : agent && { ...agent, named: '' }, !hasLogin),
    ),
    integration: { dialect: 'sh', nonce, scripted: true, args: [] },
  };
}

/** Runs the script that is the first line of its input, so that no command or variable shows in a list of processes. */
export const JOB_SCRIPT = 'IFS= read -r _job && eval "$(printf " $_job")"';

/** That line. `shell` is the one that the settings name for agents. */
export function remoteJob(
  place: RemotePlace,
  marker: string,
  job: { command: string; env: Record<string, string>; shell: string },
): string {
  const variables = Object.entries(job.env).map(([name, value]) => singleQuote(`${name}=${value}`));
  const lines = [
    ...preamble(place, marker),
    ...agentEnvironment(KINDS[place.connection.kind].hasLogin ? job.shell : ''),
    `exec env -- ${variables.join(' ')} "$_shell" -c ${singleQuote(job.command)}`,
  ];
  return `${asFormat(lines.join('\n'))}\n`;
}
