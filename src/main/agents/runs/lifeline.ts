// Stops a provider at once if Tandem is killed. Left alone, it would take the end of its input for a refusal of its
// open question, and go on with its turn unwatched.
import type { ChildProcess } from 'node:child_process';
import { signalChild, spawnProgram } from '@system/run';

/** Its own input ends when Tandem does. Until the provider has had time to stop, it holds the provider's input open. */
const SCRIPT = 'read -r _; kill -TERM "$1"; exec sleep 2';

/** Gives the function that lets go of the provider. Windows has no sh, and there the next start ends what is left. */
export function holdLifeline({ pid, stdin }: ChildProcess): () => void {
  if (process.platform === 'win32' || pid === undefined || !stdin) return () => undefined;
  const watcher = spawnProgram(
    {
      file: '/bin/sh',
      args: ['-c', SCRIPT, 'tandem-lifeline', String(pid)],
      env: { PATH: '/usr/bin:/bin' },
      cwd: '/',
      detached: true,
    },
    ['pipe', 'ignore', 'ignore', stdin],
  );
  watcher.on('error', console.error);
  return () => signalChild(watcher, 'SIGKILL');
}
