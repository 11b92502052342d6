// A copy of a data folder has the original's markers and durable shells. Without this, starting the copy would end the
// original's processes as a crash's leftovers, and attach to its shells.
import { existsSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { RecordFiles } from '../machines/durable/record-files';
import type { Storage } from './storage';

/** A running Tandem answers within milliseconds, unless its machine is very busy. */
const ANSWER_MS = 5000;

const LastRun = z.object({
  url: z.string().regex(/^http:\/\/127\.0\.0\.1:\d+$/),
  key: z.string(),
  pid: z.int(),
});
export type LastRun = z.infer<typeof LastRun>;

/** Nothing after an orderly quit, which removes the file, or if the file is garbled. */
export function readLastRun(instanceFile: string): LastRun | undefined {
  try {
    return LastRun.parse(JSON.parse(readFileSync(instanceFile, 'utf8')));
  } catch {
    return undefined;
  }
}

/** Each run has a key of its own, so only that run accepts it. */
function answers({ url, key }: LastRun): Promise<boolean> {
  return fetch(`${url}/api/v1/workspaces`, {
    headers: { 'X-AuthKey': key },
    redirect: 'error',
    signal: AbortSignal.timeout(ANSWER_MS),
  }).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** False for a folder that was moved away, and for one that is this one under another name. */
function isAnotherDataFolder(folder: string, dataFolder: string): boolean {
  if (!existsSync(join(folder, 'tandem.db'))) return false;
  const [theirs, ours] = [statSync(folder, { bigint: true }), statSync(dataFolder, { bigint: true })];
  return theirs.dev !== ours.dev || theirs.ino !== ours.ino;
}

/** Forgets every marker, and the durable shells that the original still has. With no `original` named, it has them all. */
function disown({ dataFolder, store, notices }: Storage, original: string | null): void {
  const rows = store.durables.all();
  const names = new Set([
    ...rows.map(({ name }) => name),
    ...new RecordFiles(join(dataFolder, 'durable')).names,
  ]);
  const theirs = [...names].filter((name) => !original || existsSync(join(original, 'durable', name)));
  const kept = rows.filter(({ name }) => !theirs.includes(name)).map(({ marker }) => marker);
  const markers = store.markers.all().filter(({ marker }) => !kept.includes(marker));
  const whose = original ? `the data folder ${original}` : 'the data folder of a Tandem that is running';
  for (const name of theirs) {
    rmSync(join(dataFolder, 'durable', name), { recursive: true, force: true });
    store.durables.delete(name);
  }
  for (const { marker } of markers) store.markers.delete(marker);
  if (store.markers.all().length > kept.length || store.durables.all().length > kept.length)
    throw new Error(
      `${dataFolder} is a copy of ${whose}. It cannot start until its tandem.db can be written to.`,
    );
  if (theirs.length > 0)
    notices.post(
      'copy',
      'info',
      `This is a copy of ${whose}. The shells that keep running after quit stay with that one, so their panes here have fresh shells.`,
    );
}

/** Call it before anything acts on the stored markers or durable shells. */
export async function leaveToOriginal(storage: Storage, lastRun: LastRun | undefined): Promise<void> {
  const { system, dataFolder, store } = storage;
  const { folder } = store.instance.record;
  // Format 6 did not record its folder, so such a copy is known only by the run that it was taken from.
  const copied = folder
    ? isAnotherDataFolder(folder, dataFolder)
    : !store.temporary && lastRun && system.signal(lastRun.pid, 0) && (await answers(lastRun));
  if (copied) disown(storage, folder);
  const here = realpathSync.native(dataFolder);
  if (here !== folder) store.instance.update({ folder: here });
}
