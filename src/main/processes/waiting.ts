// Whether a shell's foreground job is waiting for its terminal. Linux shows each thread's system call to its
// ancestors; elsewhere, and for a program with other rights such as sudo, it cannot be known.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { unless } from '../platform/errors';
import type { Host } from '../platform/host';
import { linuxDescendants, readStat } from './linux';

/** `maybe` covers `poll` and its relatives, in which a program may be waiting for anything. */
export type TerminalWait = 'reading' | 'maybe' | 'no';

const CALLS: Partial<Record<NodeJS.Architecture, { read: number[]; poll: number[] }>> = {
  x64: { read: [0, 19], poll: [7, 23, 232, 270, 271, 281, 426, 441] },
  arm64: { read: [63, 65], poll: [22, 72, 73, 426, 441] },
};
/** Bounds the time for which one look blocks. A job with more is doing something other than asking a question. */
const THREADS = 200;
const OUT_OF_REACH = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM', 'ENOSYS'];

export function terminalWait(host: Host, shell: number, device: string | undefined): TerminalWait {
  const calls = CALLS[process.arch];
  if (host.os !== 'linux' || !calls) return 'maybe';
  const group = readStat(shell)?.foreground;
  const job = linuxDescendants(shell).filter((pid) => pid !== shell && readStat(pid)?.group === group);
  // A shell that has started a job is only waiting for that, however many threads it keeps polling.
  const threads = (job.length > 0 ? job : [shell]).flatMap((pid) =>
    (unless(OUT_OF_REACH, () => readdirSync(`/proc/${pid}/task`)) ?? []).map(
      (id) => `/proc/${pid}/task/${id}`,
    ),
  );
  const waits = threads.slice(0, THREADS).map((thread): TerminalWait => {
    const [call, descriptor] =
      unless(OUT_OF_REACH, () => readFileSync(`${thread}/syscall`, 'utf8'))?.split(' ') ?? [];
    if (call === undefined || calls.poll.includes(Number(call))) return 'maybe';
    if (!calls.read.includes(Number(call))) return 'no';
    const file = unless(OUT_OF_REACH, () => readlinkSync(`${thread}/fd/${Number(descriptor)}`));
    return file === device || file === '/dev/tty' ? 'reading' : 'no';
  });
  if (waits.includes('reading')) return 'reading';
  return waits.length === 0 || waits.includes('maybe') ? 'maybe' : 'no';
}
