// Runs `tandem connect --json`, so that the window and the command share one implementation.
import { join } from 'node:path';
import { messageOf, RequestError } from '@shared/errors';
import { runProgram } from '@system/run';
import type { Environment, System } from '@system/system';

/** Longer than the command's own limits on a round trip, which give a better message. */
const TIMEOUT_MS = 150_000;

/** The command's report. It prints one when it refuses a change too, so its exit code adds nothing. */
export async function runConnect(
  system: System,
  dataFolder: string,
  env: Environment,
  words: string[],
): Promise<unknown> {
  const file = join(dataFolder, 'bin', system.os === 'windows' ? 'tandem.cmd' : 'tandem');
  const args = ['connect', '--json', ...words];
  try {
    const { output, errors } = await runProgram(
      { file, args, env: { ...env, TANDEM_HOME: dataFolder }, cwd: system.home },
      { timeoutMs: TIMEOUT_MS },
    );
    if (!output) throw new Error(errors.trim() || 'it gave no answer');
    return JSON.parse(output);
  } catch (error) {
    throw new RequestError(500, `The command tandem connect failed (${messageOf(error)}).`);
  }
}
