// Ends this process when Tandem has gone or a file takes too much memory. It has a thread of its own, because the
// main one may be stuck in a decoder. Windows ends a process's children with it anyway.
import { Worker } from 'node:worker_threads';
import { MIB } from '@shared/limits';

/** Room for the largest image that is decoded, and the copies that scaling it makes. */
const MEMORY_BYTES = 3072 * MIB;
/** Little memory can be filled in this time. */
const LOOK_EVERY_MS = 200;

export function startWatchdog(parent: number): void {
  const code = `setInterval(() => {
    if (process.ppid !== ${parent} || process.memoryUsage.rss() > ${MEMORY_BYTES}) process.kill(process.pid, 'SIGKILL');
  }, ${LOOK_EVERY_MS})`;
  new Worker(code, { eval: true }).unref();
}
