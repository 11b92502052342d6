// Starting Tandem while it is running brings the running one's window back, if it has one.
import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal } from '@shared/errors';
import { CONTRACT } from '@shared/link';
import { readInstanceFile } from '@system/instance-file';
import { Endpoint } from '../../machines/tandems/endpoint';

/** The other one may be starting, and says where it is only once it is ready. */
const WAIT_MS = 10_000;
const POLL_MS = 100;

/** False if it is a `tandem serve`. */
export async function showRunningInstance(dataFolder: string): Promise<boolean> {
  let running = readInstanceFile(dataFolder);
  for (let waited = 0; !running; waited += POLL_MS) {
    if (waited >= WAIT_MS)
      throw new Error(
        `Another Tandem was using ${dataFolder} and did not answer. It may have been quitting; try again.`,
      );
    await sleep(POLL_MS);
    running = readInstanceFile(dataFolder);
  }
  try {
    await new Endpoint(running.url, running.key).call('app.show', {});
    return true;
  } catch (error) {
    if (!isRefusal(error, 409)) throw error;
    if (running.contract === CONTRACT) return false;
    throw new Error(
      `Another version's \`tandem serve\` is using ${dataFolder}. Stop it with \`kill ${running.pid}\`, and start again.`,
      { cause: error },
    );
  }
}
