// Someone who keeps typing in a pane where nothing else happens. They have a thread of their own, so that the
// benchmark's own work is not taken for a wait.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { Client } from '../test/support/client.ts';
import { SIZE } from './loads.ts';
import { PageClient } from './page-client.ts';

/** Between an echo and the next key, so a stall is understated by no more than this. */
const PAUSE_MS = 3;
const WARM_UP_KEYS = 50;
/** Long enough for what follows a request: the repaint after a resize, a checkpoint, a write that was put off. */
const AFTERMATH_MS = 2000;

/** The longest time from a key to its echo, during some work and its aftermath. */
export async function longestWait(owner: Client, work: () => Promise<unknown>): Promise<number> {
  const { block_id } = await owner.post('panes', { view: 'term', command: ['cat'], ...SIZE });
  const worker = new Worker(import.meta.filename, { workerData: [owner.origin, owner.credential, block_id] });
  const lost = once(worker, 'exit').then(() => new Error("The quiet pane's view lost its connection."));
  const answer = async (): Promise<number> => {
    const heard = await Promise.race([once(worker, 'message'), lost]);
    if (heard instanceof Error) throw heard;
    return heard[0];
  };
  try {
    await answer();
    await work();
    await sleep(AFTERMATH_MS);
    worker.postMessage('stop');
    return await answer();
  } finally {
    await worker.terminate();
  }
}

async function type([origin, key, shell]: [string, string, string]): Promise<void> {
  const view = await PageClient.open(new Client(origin, key), shell);
  const heard = () => new Promise((resolve) => view.onOutput(resolve));
  const typing = { wanted: true };
  parentPort!.once('message', () => (typing.wanted = false));
  await heard();
  let longest = 0;
  for (let count = 0; typing.wanted; count++) {
    if (count === WARM_UP_KEYS) parentPort!.postMessage('ready');
    const start = performance.now();
    const echo = heard();
    view.type(count % 2 ? '\x7f' : 'x');
    await echo;
    if (count >= WARM_UP_KEYS) longest = Math.max(longest, performance.now() - start);
    await sleep(PAUSE_MS);
  }
  parentPort!.postMessage(longest);
}

if (!isMainThread) await type(workerData);
