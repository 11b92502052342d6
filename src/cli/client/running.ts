// Whether Tandem is running, for commands that start it if it is not.
import { setTimeout as sleep } from 'node:timers/promises';
import { call, NotRunning, ownerEndpoint } from './instance';

const POLL_MS = 100;

export async function isRunning(): Promise<boolean> {
  try {
    await call(ownerEndpoint(), 'workspaces.list', {});
    return true;
  } catch (error) {
    if (error instanceof NotRunning) return false;
    throw error;
  }
}

/** False once the process that was started for it is no longer `alive`. */
export async function becomesRunning(alive: () => boolean): Promise<boolean> {
  while (!(await isRunning())) {
    if (!alive()) return false;
    await sleep(POLL_MS);
  }
  return true;
}
