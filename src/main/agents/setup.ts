// Runs `tandem connect --json`, so that the window and the command share one implementation.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { messageOf, RequestError } from '@shared/errors';
import { withoutDescriptors } from '@system/descriptors';
import type { Environment, System } from '@system/system';
import { invocationOf } from '../repository/editor/launch';

/** Longer than the command's own limits on a round trip, which give a better message. */
const TIMEOUT_MS = 150_000;

/** The command's report. It prints one when it refuses a change too, so its exit code adds nothing. */
export async function runConnect(
  system: System,
  dataFolder: string,
  env: Environment,
  words: string[],
): Promise<unknown> {
  const program = join(dataFolder, 'bin', system.os === 'windows' ? 'tandem.cmd' : 'tandem');
  const { file, args, verbatim } = invocationOf(system, { program, args: ['connect', '--json', ...words] });
  try {
    const child = withoutDescriptors(['ignore', 'pipe', 'pipe'], (stdio) =>
      spawn(file, args, {
        stdio,
        env: { ...env, TANDEM_HOME: dataFolder },
        cwd: system.home,
        timeout: TIMEOUT_MS,
        windowsHide: true,
        windowsVerbatimArguments: verbatim,
      }),
    );
    const [report, complaint] = await Promise.all([
      child.stdout && text(child.stdout),
      child.stderr && text(child.stderr),
      once(child, 'close'),
    ]);
    if (!report) throw new Error(complaint?.trim() || 'it gave no answer');
    return JSON.parse(report);
  } catch (error) {
    throw new RequestError(500, `The command tandem connect failed (${messageOf(error)}).`);
  }
}
