// Starting Tandem while it is running brings the running one's window back.
import { setTimeout as sleep } from 'node:timers/promises';
import { routeOf } from '@shared/api';
import { readInstanceFile } from '@system/instance-file';

/** The other one may be starting, and says where it is only once it is ready. */
const WAIT_MS = 10_000;
const POLL_MS = 100;

export async function showRunningInstance(dataFolder: string): Promise<void> {
  let running = readInstanceFile(dataFolder);
  for (let waited = 0; !running; waited += POLL_MS) {
    if (waited >= WAIT_MS)
      throw new Error(
        `Another Tandem was using ${dataFolder} and did not answer. It may have been quitting; try again.`,
      );
    await sleep(POLL_MS);
    running = readInstanceFile(dataFolder);
  }
  const { url, key } = running;
  const { method, path } = routeOf('app.show');
  const response = await fetch(url + path, { method, headers: { 'X-AuthKey': key } });
  if (!response.ok) throw new Error(((await response.json()) as { error: string }).error);
  console.log('Tandem is already running, so its window was brought back.');
}
