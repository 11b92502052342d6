// The environment that the user's login profile builds. An app started from a dock or launcher has none of it,
// and a program that Tandem runs without a shell needs it to find the user's tools.
import { loginShell, programName } from '@system/programs';
import { runProgram } from '@system/run';
import type { System } from '@system/system';
import script from '../../../../resources/shell/login.sh?raw';

/** Version managers make a profile slow, but one that takes longer than this is waiting for something. */
export const PROFILE_TIMEOUT_MS = 10_000;
/** They describe the shell that was asked, not the user. */
const OF_THAT_SHELL = new Set(['_', 'SHLVL', 'PWD', 'OLDPWD', 'POSIXLY_CORRECT']);

/** What `env -0` prints after the profile, or why there is nothing. */
async function ask(shell: string, env: Record<string, string>): Promise<{ output: string; cause: string }> {
  const text = `${script.replaceAll('\r\n', '\n')}\n_login "$0" && exec /usr/bin/env -0`;
  // Only bash passes on the functions that a profile exports.
  const [file = shell, ...flags] = programName(shell) === 'bash' ? [shell, '--posix'] : ['/bin/sh'];
  // In a session of its own, so that it cannot take over the terminal that Tandem was started from.
  const { output, startError, stopped } = await runProgram(
    { file, args: [...flags, '-c', text, shell], env, cwd: '/', detached: true },
    { timeoutMs: PROFILE_TIMEOUT_MS, killGroup: true, ignoreErrors: true },
  );
  if (stopped) return { output: '', cause: `its start-up files took over ${PROFILE_TIMEOUT_MS / 1000} s` };
  return { output, cause: startError?.message ?? 'it ended without running a command' };
}

/** `env` as the profile changes it or, if the profile cannot be run, unchanged and with a sentence that says so. */
export async function loginEnvironment(
  system: System,
  env: Record<string, string>,
): Promise<{ env: Record<string, string>; problem?: string }> {
  // Windows gives every process the user's full environment.
  if (system.os === 'windows') return { env };
  const shell = loginShell(system);
  const { output, cause } = await ask(shell, env);
  if (output === '') {
    const outcome = 'so programs that only your profile puts on the PATH, such as agents, will not be found';
    return { env, problem: `Could not read your login environment from ${shell} (${cause}), ${outcome}.` };
  }
  const login = { ...env };
  for (const entry of output.split('\0')) {
    const split = entry.indexOf('=');
    if (split > 0 && !OF_THAT_SHELL.has(entry.slice(0, split)))
      login[entry.slice(0, split)] = entry.slice(split + 1);
  }
  return { env: login };
}
