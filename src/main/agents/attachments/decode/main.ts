// The entry point of a decoder process. Its one argument is Tandem's process id.
import { messageOf } from '@shared/errors';
import { MIB } from '@shared/limits';
import { errorCode } from '@system/errors';
import { decodeFile } from './file';
import { type Answer, type Job, notRead } from './job';
import { startWatchdog } from './watchdog';

/** More than a photo from a phone leaves behind. */
const SPENT_BYTES = 400 * MIB;

async function answer({ path, folder }: Job): Promise<void> {
  const decoded = await decodeFile(path, folder).catch((error: unknown) =>
    notRead(String(errorCode(error) ?? messageOf(error))),
  );
  process.send?.({ decoded, spent: process.memoryUsage.rss() > SPENT_BYTES } satisfies Answer);
}

process.umask(0o077);
startWatchdog(Number(process.argv[2]));
process.on('message', (job: Job) => void answer(job));
